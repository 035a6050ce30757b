// Judging a node from afar, with only what the controller knows of it.
#pragma once

#include "model/cluster_node.hpp"
#include "model/decision.hpp"

namespace shmcheck {

/// The node at its best: idle, with an endless /dev/shm, and an endless disk unless TmpDisk
/// speaks for it. A job that this rejects is certain not to fit.
Node node_at_best(const ClusterNode& node, const SitePolicy& policy);

/// The node as it usually is when idle: its /dev/shm has half of its memory.
Node usual_node(const ClusterNode& node, const JobOption& option, const SitePolicy& policy);

struct Verdict {
  Request request;
  Node node;
  Decision decision;
  bool certain = true;  ///< false where it counts on a disk of unknown size
  bool grown = false;   ///< whether /dev/shm must grow
  Offer tightest;
};

/// As the plugin would decide on the usual node.
Verdict judge_from_afar(const Request& request, const ClusterNode& node, const SitePolicy& policy);

}  // namespace shmcheck
