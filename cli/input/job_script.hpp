// The directives of a job script, read as sbatch reads them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "cli/input/slurm_flags.hpp"

namespace shmcheck {

struct JobScript {
  std::vector<FlagUse> flags;         ///< one without a flag is perhaps another plugin's
  std::vector<std::string> warnings;  ///< lines that do not count as their author may think
};

/// `skips_foreign` leaves #PBS and #BSUB lines out, as the script itself can.
Result<JobScript> parse_job_script(std::string_view text, std::string_view file_name,
                                   bool skips_foreign = false);

}  // namespace shmcheck
