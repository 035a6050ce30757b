// What the Slurm program that loaded the plugin knows and SPANK does not pass on. Both functions
// behind these are exported by Slurm 22.05 to 26.05, though not declared in its public headers.
#pragma once

#include <string>

namespace shmcheck {

/// In slurmstepd: this node's TmpFS, from the configuration in memory.
std::string configured_tmp_fs(std::string node);

/// In srun, sbatch and salloc: a long option's value, wherever the user gave it. Empty if unset.
std::string submitted_option(const char* name);

}  // namespace shmcheck
