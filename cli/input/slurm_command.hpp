// Asking Slurm through its own commands, so that shmcheck runs where libslurm is absent.
#pragma once

#include <string>

namespace shmcheck {

/// The standard output of a fixed command line. Throws Fault where it fails.
std::string run_slurm_command(const char* command);

}  // namespace shmcheck
