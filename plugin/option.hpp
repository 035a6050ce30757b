// --shmcheck as Slurm hands it over.
#pragma once

#include <optional>
#include <string>

#include "plugin/spank.hpp"

namespace shmcheck {

/// Carries the job's option to all its steps, even under --export=NONE. sbatch and salloc derive
/// it from the job control variable SHMCHECK. Where no client runs, the job's environment gives it.
constexpr const char* job_option_variable = "SLURM_SPANK_SHMCHECK";

/// Tells the node of srun's --task-prolog, which SPANK does not.
constexpr const char* task_prolog_variable = "SLURM_SHMCHECK_TASK_PROLOG";

void register_option(const Spank& spank);

/// The last value given to this process or step. Never empty: a bare option reads "store=auto".
const std::optional<std::string>& given_option();

}  // namespace shmcheck
