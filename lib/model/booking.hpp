// What Slurm would grant a batch job on idle nodes of one shape. Only estimates use this: the
// plugin reads the real grant.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/bytes.hpp"
#include "model/memory_rule.hpp"

namespace shmcheck {

using Count = std::optional<std::uint32_t>;

enum class Sharing { by_default, exclusive, with_own_jobs, oversubscribe };
enum class SocketOrder { by_default, cyclic, block };

/// A job's request, once sbatch has weighed its flags and variables against each other.
struct Booking {
  Count min_nodes, max_nodes, tasks;
  Count tasks_per_node, tasks_per_socket, tasks_per_core;
  Count cpus_per_task, cpus_per_node;
  Count sockets, cores_per_socket, threads_per_core;  ///< what a node must have
  bool shape_counts_tasks = false;                    ///< -B, even without --nodes
  bool any_tasks_per_core = false;                    ///< --hint=multithread
  Count reserved_cores;
  Count gpus_per_node;
  std::optional<Bytes> memory;  ///< 0 is all of the node's
  std::optional<Bytes> memory_per_cpu, memory_per_gpu, tmp_disk;

  Sharing sharing = Sharing::by_default;
  bool overcommit = false;
  bool spread = false;
  bool fewest_nodes = false;
  std::optional<bool> pack_nodes;
  SocketOrder socket_order = SocketOrder::by_default;

  std::vector<std::string> partitions, named_nodes, excluded_nodes;
  std::string constraint;
};

/// A flag that shapes or admits the job, as sbatch takes it.
struct JobFlag {
  std::string name;
  std::string value;

  std::string text() const { return "--" + name + (value.empty() ? "" : "=") + value; }
};

/// What Slurm hands out.
enum class Unit { cpu, core, socket, node };

/// How a partition fills in and bounds what a job asks for.
struct Scheduling {
  int release = 0;  ///< 2205 for Slurm 22.05
  Unit unit = Unit::core;
  bool grants_memory = true;
  bool whole_nodes = false;
  bool forces_sharing = false;
  bool one_task_per_core = false;
  bool block_by_default = false;
  bool pack_nodes = false;
  bool least_loaded_first = false;
  bool jobs_reserve_cores = false;
  MemoryRule default_memory;
  std::optional<MemoryRule> most_memory;
  std::optional<Bytes> default_memory_per_gpu;
  Count most_cpus_per_node, most_cpus_per_socket, min_nodes, max_nodes;
};

struct NodeShape {
  std::uint32_t sockets = 1;
  std::uint32_t cores_per_socket = 1;
  std::uint32_t threads = 1;  ///< CPUs on each core: 1 where a site schedules cores alone
  std::uint32_t hardware_threads = 1;
  std::uint32_t reserved_cores = 0;

  std::uint32_t cores() const { return sockets * cores_per_socket; }
  std::uint32_t cpus() const { return (cores() - reserved_cores) * threads; }
  auto operator<=>(const NodeShape&) const = default;
};

/// Idle nodes that are all alike.
struct NodePool {
  std::optional<NodeShape> shape;  ///< none: each is just large enough for the job
  std::optional<Bytes> memory;     ///< what jobs may have
  bool reserves_memory = false;
  std::size_t count = 100'000;
  std::uint32_t threads = 1;  ///< on each core, where the shape is not known
};

enum class Lack { nothing, cpus, memory, nodes, permission };

struct Grant {
  std::uint32_t ranks = 1;  ///< on the job's fullest node, as SLURM_TASKS_PER_NODE has them
  std::uint32_t nodes = 1;
  bool is_even = true;  ///< every node has those ranks
  std::uint64_t usable_cpus = 1;
  std::uint64_t all_cpus = 1;           ///< over all nodes, as Slurm bills them
  std::optional<Bytes> memory_per_cpu;  ///< none where memory goes by the node
  std::optional<Bytes> memory;          ///< none where it is unknown, or Slurm grants none

  Lack lack = Lack::nothing;  ///< with one, the figures are what the job asks for
  std::string obstacle;
};

inline bool gives_the_same(const Grant& a, const Grant& b) {
  return a.lack == b.lack && a.nodes == b.nodes && a.ranks == b.ranks && a.memory == b.memory;
}

Grant book(const Booking& booking, const Scheduling& scheduling, const NodePool& pool);

}  // namespace shmcheck
