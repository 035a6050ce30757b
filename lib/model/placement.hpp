// Which nodes a job must avoid, worked out before it is submitted.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/move.hpp"

namespace shmcheck {

/// A request as srun, sbatch or salloc has it. Slurm has yet to lay it out, so a node's share of
/// the ranks and of the memory is known only within bounds.
struct Submission {
  JobOption option;
  std::vector<std::string> partitions{};  ///< empty where the controller will choose
  bool may_be_rerouted = false;           ///< it need not choose the default one
  std::vector<std::string> required_nodes{};
  std::vector<std::string> excluded_nodes{};
  std::optional<std::uint32_t> least_nodes{}, most_nodes{}, tasks{}, tasks_per_node{};
  std::uint32_t cpus_per_task = 1;
  bool grants_memory = true;
  std::optional<Bytes> memory{};  ///< by the node; 0 is all of it

  /// The bounds differ where the partitions that it may get have different defaults.
  std::optional<Bytes> least_memory_per_cpu{}, most_memory_per_cpu{};
  bool may_book_more = false;  ///< than the whole cores that its tasks take
  bool shares_cores = true;    ///< tasks fill a core's threads before they take another
};

/// Whether a job's own memory holds its windows, whatever the node. It then needs no placing.
bool fits_own_memory(const Request& request, const SitePolicy& policy);

/// Whether the client may judge the job at all: the site must act wherever it could run.
bool is_placed(const Submission& job, const SitePolicy& policy);

/// Whether some node might be too small, which only the controller can tell.
bool needs_node_list(const Submission& job, const SitePolicy& policy);

/// Where the request is at odds with itself, on any node.
std::optional<UnfitNode> self_contradiction(const Submission& job, const SitePolicy& policy);

struct NodeList {
  std::vector<ClusterNode> nodes{};
  std::string default_partition{};
  bool is_complete = true;
};

struct Refusal {
  UnfitNode shown;  ///< a node that the job names, or else the one that comes closest
  bool is_named = false;
  std::size_t fitting = 0;
};

struct Placing {
  std::vector<std::string> avoided{};  ///< beside those that the user excluded
  std::optional<Refusal> refusal{};
  std::optional<UnfitNode> closest{};  ///< of those that it avoids
};

/// It never avoids a node that might hold the job's share.
Placing place_job(const Submission& job, const NodeList& cluster, const SitePolicy& policy);

}  // namespace shmcheck
