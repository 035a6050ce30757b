// The part of shmcheck's command line that is sbatch's.
#pragma once

#include "cli/input/slurm_flags.hpp"

namespace shmcheck {

constexpr std::string_view job_flags_help =
    R"(Every flag of sbatch is taken too, and its variables are read. The usual ones:
  -N,--nodes  -n,--ntasks  --ntasks-per-node  -c,--cpus-per-task  -p,--partition
  --mem  --mem-per-cpu  --exclusive  --hint  --threads-per-core
  --shmcheck=SIZE  --shmcheck=per-rank=SIZE)";

/// Where the command is `estimate` or `nodes`, moves sbatch's flags to `uses`. Returns the rest.
Result<std::vector<std::string>> take_job_flags(const std::vector<std::string>& words,
                                                std::vector<FlagUse>& uses);

}  // namespace shmcheck
