// Whether a batch job must leave its nodes, and which nodes it must then avoid.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/cluster_node.hpp"
#include "model/layout.hpp"

namespace shmcheck {

/// The batch host's own findings, from which it reasons about nodes that it cannot see.
struct BatchHost {
  std::string name;
  Request request;
  SitePolicy policy;
  Bytes shm_size = 0;
  bool rejected = false;
  std::vector<std::vector<Placement>> components;
};

/// One component of the job, as the controller has it.
struct QueuedJob {
  std::vector<std::string> partitions;
  std::vector<std::string> required_nodes;
  std::vector<std::string> excluded_nodes;
  std::uint32_t node_count = 1;
  std::uint32_t restarts = 0;
  bool may_requeue = true;
  bool whole_nodes = false;  ///< its memory follows the node's: --mem=0, or --exclusive by CPU
};

struct UnfitNode {
  std::string name;
  Request request;
  Plan plan;
  bool certain = true;  ///< false where it rests on a guess at the node's /dev/shm
};

/// False when every other node of the job is sure to fit, so that the controller need not be asked.
bool peers_are_in_doubt(const BatchHost& host);

std::vector<UnfitNode> unfit_peers(const BatchHost& host, const std::vector<ClusterNode>& cluster);

enum class Obstacle { no_requeue, required_node, too_many_requeues, no_node_left };

/// For each component, all the nodes that it must avoid from now on.
using Exclusions = std::vector<std::vector<std::string>>;

tl::expected<Exclusions, Obstacle> plan_move(const BatchHost& host,
                                             const std::vector<QueuedJob>& jobs,
                                             const std::vector<ClusterNode>& cluster);

}  // namespace shmcheck
