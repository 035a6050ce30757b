// What the plugin does in each of Slurm's contexts. Any of these may throw.
#pragma once

#include "plugin/spank.hpp"

namespace shmcheck {

// srun, sbatch and salloc
void start_client(const Spank& spank);
void submit(const Spank& spank);

// slurmstepd, before it forks the tasks
void prepare_step(const Spank& spank);
void set_forecast_variables(const Spank& spank);

// each task, before it executes: first as root, then as the user
void judge_node(const Spank& spank);
void start_task(const Spank& spank);

// slurmstepd again
void end_task(const Spank& spank);
void end_step(const Spank& spank);

// slurmd, and the process that it starts when a job has ended
void start_slurmd(const Spank& spank);
void end_job(const Spank& spank);

}  // namespace shmcheck
