#include "model/booking.hpp"

#include <algorithm>

#include "model/layout.hpp"

namespace shmcheck {
namespace {

/// `capacity` is the most ranks that the node has CPUs for, or 0 where that is unknown. The
/// answer is 0 where the job gives no task count.
Bytes fullest_node(const Booking& booking, Bytes capacity, Bytes on_one_core, bool whole_node) {
  const Bytes tasks = booking.tasks;
  if (booking.tasks_per_node > 0) {
    return tasks > 0 ? std::min<Bytes>(tasks, booking.tasks_per_node) : booking.tasks_per_node;
  }
  if (booking.nodes == 0) return capacity > 0 ? std::min(tasks, capacity) : tasks;
  if (tasks == 0) return booking.threads_per_core;  // sbatch makes a task count of the two
  const Bytes even = divide_up(tasks, booking.nodes);
  // On shared nodes Slurm fills the first ones, and may book one core on each of the rest.
  const Bytes packed = minus(tasks, (booking.nodes - 1) * on_one_core);
  return whole_node ? even : std::max(even, std::min(packed, capacity));
}

}  // namespace

Grant book(const Booking& booking, const Scheduling& scheduling, const ClusterNode& node) {
  const bool shape_is_known = node.cores.has_value();
  const bool whole_node = booking.exclusive || scheduling.whole_nodes;
  const std::uint32_t threads = booking.threads_per_core > 0
                                    ? std::min(booking.threads_per_core, node.threads_per_core)
                                    : node.threads_per_core;
  const Bytes capacity =
      shape_is_known ? ranks_from_cpus(*node.cores, threads, booking.cpus_per_task) : 0;
  const Bytes asked_ranks = fullest_node(
      booking, capacity, ranks_from_cpus(1, threads, booking.cpus_per_task), whole_node);

  // Slurm books whole cores.
  Bytes cores = divide_up(times(std::max<Bytes>(asked_ranks, 1), booking.cpus_per_task), threads);
  Grant grant{.has_cpus = !shape_is_known || cores <= *node.cores};
  if (whole_node) cores = std::max<Bytes>(cores, node.cores.value_or(0));
  grant.usable_cpus = cores * threads;
  // Without a task count, mpirun starts as many ranks as the CPUs allow.
  const Bytes ranks = asked_ranks > 0 ? asked_ranks : grant.usable_cpus / booking.cpus_per_task;
  grant.ranks = static_cast<std::uint32_t>(std::min<Bytes>(ranks, most_ranks));
  grant.nodes = std::max(
      {booking.nodes, static_cast<std::uint32_t>(divide_up(booking.tasks, grant.ranks)), 1U});

  const bool by_default = !booking.memory && !booking.memory_per_cpu;
  grant.memory_per_cpu =
      by_default ? scheduling.default_memory_per_cpu : booking.memory_per_cpu.value_or(0);
  Bytes memory = by_default ? scheduling.default_memory : booking.memory.value_or(0);
  if (grant.memory_per_cpu > 0) memory = times(grant.memory_per_cpu, grant.usable_cpus);
  if (memory == 0) memory = node.memory.value_or(0);
  grant.has_memory = !node.memory || memory <= node.memory;
  grant.memory = scheduling.grants_memory ? std::min(memory, largest_size) : 0;
  return grant;
}

}  // namespace shmcheck
