// The words of #PBS and #BSUB lines, as the flags that sbatch makes of them.
#pragma once

#include "cli/input/slurm_flags.hpp"

namespace shmcheck {

Result<std::vector<FlagUse>> translate_pbs(const std::vector<Word>& words);
Result<std::vector<FlagUse>> translate_bsub(const std::vector<Word>& words);

}  // namespace shmcheck
