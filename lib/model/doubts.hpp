// Where Slurm may not do as the booking model says. Each doubt is named in the output.
#pragma once

#include "model/cluster.hpp"

namespace shmcheck {

/// Whether Slurm, and not the job, says how many ranks a node gets.
bool lets_slurm_spread(const Booking& booking, const Grant& grant);

/// What the cluster's settings leave in doubt about a grant on that node.
std::vector<std::string> uncounted_settings(const Booking& booking, const SlurmCluster& cluster,
                                            const Candidate& candidate, const Grant& grant);

}  // namespace shmcheck
