// Questions for slurmctld. Each gives up after `patience`, with a Fault.
#pragma once

#include <chrono>
#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "model/cluster_node.hpp"

namespace shmcheck {

std::vector<ClusterNode> load_cluster(std::chrono::milliseconds patience);

/// Those of `jobs` that no longer hold `node`, or any node if that is empty.
std::set<std::uint32_t> ended_jobs(const std::vector<std::uint32_t>& jobs, const std::string& node,
                                   std::chrono::milliseconds patience);

/// The host list that a requeued job avoids; empty if it has none or was never requeued.
std::string avoided_nodes(std::uint32_t job, std::chrono::milliseconds patience);

}  // namespace shmcheck
