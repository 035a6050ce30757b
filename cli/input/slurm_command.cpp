#include "cli/input/slurm_command.hpp"

#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>

#include "model/text.hpp"
#include "node/fault.hpp"

namespace shmcheck {
namespace {

/// A filter such as SQUEUE_USERS would make running jobs look ended.
std::vector<char*> variables_without_filters() {
  std::vector<char*> kept;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const auto name = key_value(*entry).key;
    if (!name.starts_with("SQUEUE_") && !name.starts_with("SCONTROL_") &&
        name != "SLURM_CLUSTERS" && name != "SLURM_JSON" && name != "SLURM_YAML") {
      kept.push_back(*entry);
    }
  }
  kept.push_back(nullptr);
  return kept;
}

}  // namespace

SlurmCommand::SlurmCommand(std::vector<std::string> words, Errors errors) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) {
    throw_errno("run", words.front(), "check the limit on open files");
  }
  output_ = Fd(ends[0]);
  const Fd sink(ends[1]);
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, sink.get(), STDOUT_FILENO);
  if (errors == Errors::captured) {
    posix_spawn_file_actions_adddup2(&actions, sink.get(), STDERR_FILENO);
  } else if (errors == Errors::dropped) {
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  }
  if (posix_spawnp(&pid_, arguments[0], &actions, nullptr, arguments.data(),
                   variables_without_filters().data()) != 0) {
    pid_ = 0;
  }
  posix_spawn_file_actions_destroy(&actions);
}

SlurmCommand::~SlurmCommand() {
  if (pid_ == 0) return;
  kill(pid_, SIGKILL);
  waitpid(pid_, nullptr, 0);
}

std::optional<SlurmCommand::Answer> SlurmCommand::wait(std::chrono::seconds patience) {
  constexpr std::size_t longest = std::size_t{256} << 20;
  Answer answer;
  std::array<char, 16384> block{};
  pollfd readable{output_.get(), POLLIN, 0};
  for (ssize_t got = 1; got > 0;) {
    if (pid_ == 0 || poll(&readable, 1, static_cast<int>(patience.count() * 1000)) <= 0 ||
        (got = read(output_.get(), block.data(), block.size())) < 0 ||
        answer.text.size() > longest) {
      return std::nullopt;
    }
    answer.text.append(block.data(), static_cast<std::size_t>(got));
  }
  int status = 0;
  answer.succeeded = waitpid(std::exchange(pid_, 0), &status, 0) > 0 && status == 0;
  return answer;
}

std::string run_slurm_command(const char* command) {
  auto answer = SlurmCommand({"/bin/sh", "-c", command}, SlurmCommand::Errors::shown)
                    .wait(std::chrono::minutes(5));
  if (!answer || !answer->succeeded) {
    throw Fault(fmt::format("`{}` failed; run this where Slurm's commands work", command));
  }
  return std::move(answer->text);
}

}  // namespace shmcheck
