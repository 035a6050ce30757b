#include "plugin/background.hpp"

#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>

#include "controller/bounded_call.hpp"
#include "controller/steady_identity.hpp"
#include "model/text.hpp"
#include "node/files.hpp"
#include "plugin/spank.hpp"

namespace shmcheck {
namespace {

using namespace std::chrono_literals;

/// Slurm waits for its pipes to close, and slurmd must get its port back. Its log file stays.
void let_go_of_pipes_and_sockets(const Fd& kept) {
  const Fd nothing(open("/dev/null", O_RDWR | O_CLOEXEC));
  for (const auto& name : names_in("/proc/self/fd")) {
    const auto descriptor = static_cast<int>(to_number(name).value_or(0));
    struct stat status {};
    if (descriptor == kept.get() || fstat(descriptor, &status) != 0) continue;
    if (S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode)) dup2(nothing.get(), descriptor);
  }
}

[[noreturn]] void work_alone(const std::function<void(Deadline)>& work, const Fd& sign_of_life) {
  setsid();
  die_after(15min);
  try {
    let_go_of_pipes_and_sockets(sign_of_life);
    work(in(10min));
  } catch (const std::exception& error) {
    log_fault(error.what());
  }
  _exit(0);
}

}  // namespace

void run_in_background(const std::function<void(Deadline)>& work,
                       const std::function<std::chrono::milliseconds()>& patience) {
  constexpr auto moment = 200ms;
  auto [reader, writer] = make_pipe();
  const pid_t child = fork_or_throw();
  if (child == 0) {
    SteadyIdentity::release();
    if (fork() <= 0) work_alone(work, writer);  // a grandchild, which nobody need reap
    _exit(0);
  }
  writer = Fd();
  waitpid(child, nullptr, 0);
  pollfd end{reader.get(), POLLIN, 0};
  if (poll(&end, 1, moment.count()) == 0) {
    poll(&end, 1, static_cast<int>(std::max(patience() - moment, 0ms).count()));
  }
}

}  // namespace shmcheck
