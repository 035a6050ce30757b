// Questions for slurmctld. Each gives up after `patience`, with a Fault.
#pragma once

#include <chrono>
#include <cstdint>
#include <vector>

#include "model/job_end.hpp"
#include "model/placement.hpp"

namespace shmcheck {

struct Cluster {
  NodeList list;
  bool is_federated = false;
};

/// Nodes that the controller hides, as 22.05 does powered-down cloud nodes, come from slurm.conf.
Cluster load_cluster(std::chrono::milliseconds patience);

/// Those of `jobs`, and of the jobs of `users`, that hold any node.
std::vector<ActiveJob> load_active_jobs(const std::vector<std::uint32_t>& jobs,
                                        const std::vector<std::uint32_t>& users,
                                        std::chrono::milliseconds patience);

}  // namespace shmcheck
