// Whether a batch job must leave its nodes, and which nodes it must then avoid.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/job_note.hpp"
#include "model/layout.hpp"
#include "model/time.hpp"
#include "model/verdict.hpp"

namespace shmcheck {

enum class Standing { fits, too_small, busy };

/// The batch host's own findings, from which it reasons about nodes that it cannot see.
struct BatchHost {
  std::string name;
  Request request;
  SitePolicy policy;
  Standing standing = Standing::fits;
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
  std::optional<JobNote> note = JobNote{};  ///< none where another tool owns the comment
};

struct UnfitNode {
  std::string name;
  Request request;
  Node node;
  Decision decision;
};

/// False when the job's own memory holds its windows on every other node, so that the controller
/// need not be asked.
bool peers_are_in_doubt(const BatchHost& host);

/// Only those that are certain to be too small.
std::vector<UnfitNode> unfit_peers(const BatchHost& host, const std::vector<ClusterNode>& cluster);

enum class Obstacle { no_requeue, required_node, too_many_requeues, no_node_left };

/// For each component, all the nodes that it must avoid from now on.
using Exclusions = std::vector<std::vector<std::string>>;

struct Move {
  Exclusions exclusions;
  bool leaves_for_good = false;  ///< some node of the job is too small
  /// For a busy host: those that also avoid the busy nodes, if that leaves enough.
  std::optional<Exclusions> elsewhere{};
  std::vector<std::string> busy_nodes{};
};

tl::expected<Move, Obstacle> plan_move(const BatchHost& host, const std::vector<QueuedJob>& jobs,
                                       const std::vector<ClusterNode>& cluster);

struct Departure {
  Exclusions exclusions;
  std::optional<JobNote> note;
  bool waits = false;
  std::uint32_t earlier_waits = 0;
};

/// A job on a busy node goes elsewhere if the scheduler would start it there at once, and else
/// waits. `news` has the node and the reason for its note.
Departure plan_departure(const Move& move, const std::optional<JobNote>& earlier, JobNote news,
                         std::optional<Time> start_elsewhere, Time now);

}  // namespace shmcheck
