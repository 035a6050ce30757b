// What Slurm would grant a batch job on one node. Only estimates use this: the plugin reads the
// real grant.
#pragma once

#include <cstdint>
#include <optional>

#include "model/cluster_node.hpp"

namespace shmcheck {

/// A job's flags. A count of 0 was not given.
struct Booking {
  std::uint32_t nodes = 0;
  std::uint32_t tasks = 0;
  std::uint32_t tasks_per_node = 0;
  std::uint32_t cpus_per_task = 1;
  std::uint32_t threads_per_core = 0;  ///< 1 under --hint=nomultithread
  std::optional<Bytes> memory;         ///< 0 is all of the node's
  std::optional<Bytes> memory_per_cpu;
  bool exclusive = false;
};

/// How the cluster fills in what a job leaves open.
struct Scheduling {
  bool grants_memory = true;
  bool whole_nodes = false;
  Bytes default_memory = 0;
  Bytes default_memory_per_cpu = 0;
};

struct Grant {
  std::uint32_t ranks = 1;  ///< on the job's fullest node
  std::uint32_t nodes = 1;
  std::uint64_t usable_cpus = 1;
  Bytes memory_per_cpu = 0;  ///< 0 where memory goes by the node
  Bytes memory = 0;          ///< 0 where it is unknown, or Slurm grants none
  bool has_cpus = true;      ///< whether the node is large enough to be booked at all
  bool has_memory = true;
};

Grant book(const Booking& booking, const Scheduling& scheduling, const ClusterNode& node);

}  // namespace shmcheck
