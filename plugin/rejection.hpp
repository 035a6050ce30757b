// Keeping a job's ranks off a node that cannot hold them, without draining it.
#pragma once

#include "plugin/launch.hpp"
#include "store/ledger.hpp"

namespace shmcheck {

/// True where the step must not start, because of this node or, for a batch script, of another. It
/// then says why, and requeues a batch job if it can.
bool must_leave(const Spank& spank, const Ledger& ledger, const StepPlan& plan);

/// Ends a rejected step on its other nodes too.
void end_step_everywhere(const Spank& spank);

/// In the script's task of a requeued job, whose earlier output Slurm has overwritten.
void explain_restart();

}  // namespace shmcheck
