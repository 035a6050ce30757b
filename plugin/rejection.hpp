// Keeping a job's ranks off a node that cannot hold them, without draining it.
#pragma once

#include "plugin/step.hpp"
#include "store/admission.hpp"

namespace shmcheck {

/// Says why this node is unfit, and moves the job if its script has not started.
void reject(const Spank& spank, const Step& step, const Request& request,
            const Admission& admission);

/// On a batch host that fits. True where the script must not start because of another node.
bool leave_unfit_peers(const Spank& spank, const Step& step, const Request& request,
                       const Admission& admission);

/// Ends a rejected step on its other nodes too.
void end_step_everywhere(const Spank& spank, const Step& step);

/// In the script's task of a requeued job, whose earlier output Slurm has overwritten.
void explain_restart(const Step& step);

}  // namespace shmcheck
