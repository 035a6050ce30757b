#include "controller/bounded_call.hpp"

#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>

#include "node/fault.hpp"
#include "node/files.hpp"

namespace shmcheck {
namespace {

constexpr std::string_view cure = "check the machine's process and file limits";
constexpr char answered = '+';
constexpr char failed = '-';

[[noreturn]] void answer(const std::function<std::string()>& call, const Fd& pipe) {
  // The mark comes last, so that an answer cut short is no answer.
  try {
    dprintf(pipe.get(), "%s\n%c", call().c_str(), answered);
  } catch (const std::exception& error) {
    dprintf(pipe.get(), "%s\n%c", error.what(), failed);
  }
  _exit(0);
}

}  // namespace

void die_after(std::chrono::milliseconds patience) {
  sigset_t alarm{};
  sigemptyset(&alarm);
  sigaddset(&alarm, SIGALRM);
  sigprocmask(SIG_UNBLOCK, &alarm, nullptr);
  static_cast<void>(std::signal(SIGALRM, SIG_DFL));
  const itimerval timer{{}, {patience.count() / 1000, patience.count() % 1000 * 1000}};
  setitimer(ITIMER_REAL, &timer, nullptr);
}

std::pair<Fd, Fd> make_pipe() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw_errno("make", "a pipe", cure);
  return {Fd(ends[0]), Fd(ends[1])};
}

pid_t fork_or_throw() {
  const pid_t child = fork();
  if (child < 0) throw_errno("start", "a helper process", cure);
  return child;
}

std::string bounded_call(const std::function<std::string()>& call,
                         std::chrono::milliseconds patience) {
  auto [reader, writer] = make_pipe();
  const pid_t child = fork_or_throw();
  if (child == 0) {
    die_after(patience);
    answer(call, writer);
  }
  writer = Fd();
  const auto text = read_all(reader).value_or("");
  waitpid(child, nullptr, 0);

  if (text.ends_with(std::string{'\n', answered})) return text.substr(0, text.size() - 2);
  if (text.ends_with(std::string{'\n', failed})) throw Fault(text.substr(0, text.size() - 2));
  throw Fault(fmt::format("slurmctld did not answer within {} ms; check it with `scontrol ping`",
                          patience.count()));
}

}  // namespace shmcheck
