// Asking Slurm through its own commands, so that shmcheck runs where libslurm is absent.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <optional>
#include <string>

#include <vector>

#include "node/files.hpp"

namespace shmcheck {

/// Starts at once, with no shell, so that several can wait for the controller together.
class SlurmCommand {
 public:
  enum class Errors { shown, dropped, captured };

  struct Answer {
    bool succeeded = false;
    std::string text;
  };

  SlurmCommand(std::vector<std::string> words, Errors errors);
  SlurmCommand(const SlurmCommand&) = delete;
  SlurmCommand& operator=(const SlurmCommand&) = delete;
  ~SlurmCommand();

  /// None where it could not start, or is silent for that long.
  std::optional<Answer> wait(std::chrono::seconds patience);

 private:
  pid_t pid_ = 0;
  Fd output_;
};

/// The standard output of a shell command that holds no user's text. Throws Fault where it fails.
std::string run_slurm_command(const char* command);

}  // namespace shmcheck
