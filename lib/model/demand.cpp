#include "model/demand.hpp"

#include <algorithm>

#include "model/text.hpp"

namespace shmcheck {
namespace {

using Number = std::uint64_t;

/// What sbatch makes of node and task counts that are missing, or at odds.
Demand count_tasks(const Booking& booking, int release) {
  Demand demand{.min_nodes = booking.min_nodes.value_or(1),
                .max_nodes = booking.max_nodes.value_or(0),
                .tasks = booking.tasks.value_or(0),
                .tasks_per_node = booking.tasks_per_node.value_or(0),
                .cpus_per_task = booking.cpus_per_task.value_or(1)};
  const Number named = booking.named_nodes.size();
  if (named > 0 && (!booking.min_nodes || release < 2302)) {
    demand.min_nodes = std::max(demand.min_nodes, named);
  }
  const bool nodes_are_given = booking.min_nodes || named > 0;
  const bool nodes_are_fixed = demand.max_nodes == 0 || demand.max_nodes == demand.min_nodes;
  const Number shape = Number{booking.sockets.value_or(1)} * booking.cores_per_socket.value_or(1) *
                       booking.threads_per_core.value_or(1);
  Number counted_tasks = std::max<Number>(demand.tasks, 1);
  if (demand.tasks > 0 && nodes_are_given) {
    demand.max_nodes =
        demand.tasks < demand.min_nodes ? demand.tasks : std::min(demand.max_nodes, demand.tasks);
    demand.min_nodes = std::min(demand.min_nodes, demand.tasks);
  } else if (demand.tasks > 0) {
    if (demand.tasks_per_node > 0 && release >= 2311) {
      demand.min_nodes = divide_up(demand.tasks, demand.tasks_per_node);
    }
  } else if (demand.tasks_per_node == 0 && nodes_are_fixed &&
             (nodes_are_given || booking.shape_counts_tasks)) {
    counted_tasks = times(demand.min_nodes, shape);
    if (booking.sockets || booking.cores_per_socket || booking.threads_per_core) {
      demand.tasks = counted_tasks;
    }
  }
  demand.tasks_are_given = demand.tasks > 0;
  if (demand.tasks == 0 && demand.tasks_per_node > 0) {
    demand.tasks = demand.min_nodes * demand.tasks_per_node;
    if (nodes_are_fixed || demand.tasks > demand.cpus_per_task) counted_tasks = demand.tasks;
  }
  demand.cpus = booking.overcommit ? times(demand.min_nodes, shape)
                                   : times(counted_tasks, demand.cpus_per_task);
  return demand;
}

Result<void> bound_nodes(Demand& demand, const Booking& booking, const Scheduling& scheduling) {
  if (booking.spread && demand.max_nodes == 0) demand.max_nodes = demand.tasks;
  const Number least = scheduling.min_nodes.value_or(0);
  const Number most = scheduling.max_nodes.value_or(UINT32_MAX);
  if (std::max(demand.min_nodes, demand.max_nodes) > most)
    return refuse("the partition's MaxNodes is {}", most);
  const bool has_few_tasks =
      scheduling.release >= 2302 && demand.tasks_are_given && demand.tasks < least;
  if ((demand.max_nodes > 0 && demand.max_nodes < least) || has_few_tasks) {
    return refuse("the partition's MinNodes is {}", least);
  }
  if (scheduling.release < 2302 &&
      booking.named_nodes.size() > booking.max_nodes.value_or(UINT32_MAX)) {
    return refuse("--nodelist names more nodes than --nodes allows");
  }
  demand.min_nodes = std::max(demand.min_nodes, least);
  const bool takes_most = demand.max_nodes > 0 && !booking.fewest_nodes;
  demand.wanted_nodes = takes_most ? demand.max_nodes : demand.min_nodes;
  if (demand.max_nodes == 0 && scheduling.release >= 2605) demand.max_nodes = demand.tasks;
  return {};
}

/// Above MaxMemPerCPU, a job gets more CPUs and less memory for each.
void split_memory_per_cpu(Demand& demand, Bytes most) {
  const Number parts = divide_up(demand.memory.size, most);
  if (parts <= 1) return;
  demand.cpus_per_task = times(demand.cpus_per_task, parts);
  demand.memory.size = divide_up(demand.memory.size / MiB, parts) * MiB;
  if (demand.tasks > 0) {
    demand.cpus = times(demand.tasks, demand.cpus_per_task);
  } else {
    demand.node_cpus = demand.cpus_per_task;
  }
}

/// A node's memory above MaxMemPerCPU books the CPUs that go with it.
void add_cpus_for_memory(Demand& demand, Number cpus, int release) {
  if (cpus <= demand.node_cpus) return;
  demand.node_cpus = cpus;
  if (demand.tasks_per_node > 0) demand.cpus_per_task = divide_up(cpus, demand.tasks_per_node);
  if (release < 2411) return;
  demand.cpus = std::max(demand.cpus, cpus);
  if (demand.tasks_per_node > 0) {
    demand.node_cpus = demand.cpus_per_task * demand.tasks_per_node;
  } else if (demand.tasks > 0) {
    demand.cpus_per_task = divide_up(times(cpus, demand.min_nodes), demand.tasks);
    demand.cpus = demand.node_cpus = times(demand.cpus_per_task, demand.tasks) / demand.min_nodes;
  } else {
    demand.cpus_per_task = std::max(demand.cpus_per_task, cpus);
  }
}

Result<void> limit_memory(Demand& demand, const MemoryRule& most, int release, Number cpus_of_node,
                          std::optional<Bytes> memory_of_node) {
  const Number cpus_before = demand.node_cpus;
  Bytes on_node = demand.memory.size > 0 || demand.memory.per_cpu ? demand.memory.size
                                                                  : memory_of_node.value_or(0);
  if (most.per_cpu && demand.memory.per_cpu) {
    split_memory_per_cpu(demand, most.size);
  } else if (most.per_cpu) {
    add_cpus_for_memory(demand, divide_up(on_node, most.size), release);
  } else {
    const Number tasks =
        std::max<Number>({1, demand.tasks_per_node,
                          demand.max_nodes > 0 ? divide_up(demand.tasks, demand.max_nodes) : 0});
    const Number cpus = std::max(times(tasks, demand.cpus_per_task), demand.node_cpus);
    if (demand.memory.per_cpu) on_node = times(on_node, demand.shares_node ? cpus : cpus_of_node);
    if (on_node > most.size) {
      return refuse("the job books {} on a node, and MaxMemPerNode is {}", format_size(on_node),
                    format_size(most.size));
    }
  }
  demand.node_cpus_were_raised = demand.node_cpus > cpus_before;
  return {};
}

MemoryRule asked_memory(const Booking& booking, const Scheduling& scheduling) {
  if (booking.memory) return {*booking.memory};
  if (booking.memory_per_cpu) return {*booking.memory_per_cpu, *booking.memory_per_cpu > 0};
  const auto per_gpu =
      booking.memory_per_gpu ? booking.memory_per_gpu : scheduling.default_memory_per_gpu;
  if (per_gpu && booking.gpus_per_node) return {times(*per_gpu, *booking.gpus_per_node)};
  return scheduling.default_memory;
}

}  // namespace

Result<Demand> make_demand(const Booking& booking, const Scheduling& scheduling,
                           std::uint64_t cpus_of_node, std::optional<Bytes> memory_of_node) {
  Demand demand = count_tasks(booking, scheduling.release);
  if (const auto bound = bound_nodes(demand, booking, scheduling); !bound) {
    return tl::unexpected(bound.error());
  }
  demand.tasks_per_socket = booking.tasks_per_socket.value_or(0);
  demand.tasks_per_core = booking.tasks_per_core.value_or(
      scheduling.one_task_per_core && !booking.any_tasks_per_core ? 1 : 0);
  demand.node_cpus = std::max<Number>(booking.cpus_per_node.value_or(1), demand.cpus_per_task);
  if (!booking.overcommit && demand.tasks > 1) {
    demand.node_cpus = std::max(demand.node_cpus, demand.cpus_per_task * demand.tasks_per_node);
  }
  if (scheduling.jobs_reserve_cores) demand.reserved_cores = booking.reserved_cores;
  demand.whole_node = booking.sharing == Sharing::exclusive || scheduling.whole_nodes ||
                      scheduling.unit == Unit::node || demand.reserved_cores;
  demand.shares_node = !demand.whole_node || scheduling.forces_sharing;
  demand.memory = asked_memory(booking, scheduling);

  if (!scheduling.most_memory) return demand;
  return limit_memory(demand, *scheduling.most_memory, scheduling.release, cpus_of_node,
                      memory_of_node)
      .map([&] { return demand; });
}

}  // namespace shmcheck
