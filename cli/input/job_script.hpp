// The #SBATCH lines of a job script, read as sbatch reads them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "cli/input/slurm_flags.hpp"

namespace shmcheck {

struct JobScript {
  std::vector<FlagUse> flags;
  std::vector<std::string> warnings;  ///< lines that do not count as their author may think
};

Result<JobScript> parse_job_script(std::string_view text, std::string_view file_name);

}  // namespace shmcheck
