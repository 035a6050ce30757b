// A cluster's nodes and partitions, and the booking of a job on it.
#pragma once

#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "model/booking.hpp"

namespace shmcheck {

struct SlurmNode {
  std::string name;
  std::optional<NodeShape> shape;
  std::optional<Bytes> real_memory;
  Bytes reserved_memory = 0;  ///< MemSpecLimit
  Bytes tmp_disk = 0;
  std::uint32_t weight = 1;
  std::string features;
  bool has_gpus = false;
  bool lists_reserved_cpus = false;  ///< by number, and so perhaps not evenly over sockets
};

struct Partition {
  std::string name;
  bool is_default = false;
  std::optional<std::string> hosts;  ///< a host list; none for all nodes
  Scheduling scheduling;
};

enum class Source { nothing, listing, slurm_conf, controller };

struct SlurmCluster {
  Source source = Source::nothing;
  std::vector<SlurmNode> nodes;
  std::vector<Partition> partitions;
  Scheduling scheduling;                    ///< where no partition applies
  std::optional<SlurmNode> described_node;  ///< any number of these stand in for `nodes`
  std::uint32_t threads_per_core = 1;       ///< on a node whose shape is not known
  std::vector<std::string> uncounted;
  std::vector<std::string> uncounted_in_spread;  ///< for a job that lets Slurm spread its ranks
};

struct Candidate {
  const SlurmNode* node;
  const Partition* partition;  ///< null where the cluster has none
};

/// Slurm grants the same on all nodes of a kind.
using NodeKind =
    std::tuple<const Partition*, std::optional<NodeShape>, std::optional<Bytes>, Bytes>;
inline NodeKind kind_of(const Candidate& candidate) {
  const SlurmNode& node = *candidate.node;
  return {candidate.partition, node.shape, node.real_memory, node.reserved_memory};
}

constexpr std::string_view no_candidates =
    "the job's partition, features, --tmp and host lists leave it no node";

/// Those that --nodelist names.
std::vector<Candidate> named_only(const Booking& booking, std::vector<Candidate> candidates);

/// The nodes that the job's partitions, features and host lists leave it, the lightest first.
/// `anywhere` puts a job that names no partition in all of them, the default one first.
Result<std::vector<Candidate>> find_candidates(const Booking& booking, const SlurmCluster& cluster,
                                               bool anywhere);

inline const Scheduling& scheduling_of(const SlurmCluster& cluster, const Candidate& candidate) {
  return candidate.partition != nullptr ? candidate.partition->scheduling : cluster.scheduling;
}

Grant book(const Booking& booking, const SlurmCluster& cluster, const Candidate& candidate,
           std::size_t nodes = NodePool{}.count);

struct NodeFigures {
  Count cores, threads;
  std::optional<Bytes> memory, tmp_disk;

  bool operator==(const NodeFigures&) const = default;
};

/// With figures, or with no nodes at all, the job is booked on its first node changed by them.
void describe_node(SlurmCluster& cluster, const Booking& booking, const NodeFigures& figures);

struct ClusterBooking {
  Grant grant;
  SlurmNode node;      ///< the one that Slurm picks first
  SlurmNode roomiest;  ///< its like with the largest disk
  Scheduling scheduling;
  std::vector<std::string> uncounted;
  std::optional<std::string> other_kind;  ///< a node that differs, for when these are busy
};

/// On the idle cluster. Refuses a partition or a node that it does not have.
Result<ClusterBooking> book_on_cluster(const Booking& booking, const SlurmCluster& cluster,
                                       std::string_view likely_node = "");

}  // namespace shmcheck
