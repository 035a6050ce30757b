#include "model/cpu_offer.hpp"

#include <algorithm>

namespace shmcheck {
namespace {

using Number = std::uint64_t;
/// Reserved cores come from each socket in turn, the last one first.
Counts free_cores(const BookingCase& job) {
  const auto& shape = job.shape;
  const Number reserved = job.demand.reserved_cores.value_or(shape.reserved_cores);
  Counts cores;
  for (Number socket = 0; socket < shape.sockets; ++socket) {
    Number free = minus(shape.cores_per_socket, (reserved + socket) / shape.sockets);
    const bool is_broken = free < shape.cores_per_socket && !job.demand.reserved_cores;
    if (job.scheduling.unit == Unit::socket && is_broken) free = 0;
    if (const auto most = job.scheduling.most_cpus_per_socket;
        most && job.scheduling.release >= 2411) {
      free = std::min<Number>(free, *most / shape.threads);
    }
    cores.push_back(free);
  }
  return cores;
}

/// The CPUs that the node's share of tasks can use. 0 where it has room for too few.
Number cpus_for_tasks(const BookingCase& job, const CpuOffer& offer) {
  const Demand& demand = job.demand;
  Number cpus = sum(offer.cores) * offer.cpus_per_core;
  if (cpus < demand.node_cpus) return 0;
  Number tasks = 0;
  for (const Number cores : offer.cores) {
    tasks += std::min(cores * offer.cpus_per_core,
                      demand.tasks_per_socket > 0 ? demand.tasks_per_socket : unlimited);
  }
  if (demand.tasks_per_node > 0 && demand.shares_node)
    tasks = std::min(tasks, demand.tasks_per_node);
  if (job.scheduling.release >= 2302) {
    if (demand.tasks_per_core == 1 && demand.cpus_per_task > offer.cpus_per_core) {
      cpus = cpus / round_up(demand.cpus_per_task, offer.cpus_per_core) * demand.cpus_per_task;
    } else {
      tasks = std::min(tasks, cpus / demand.cpus_per_task);
      cpus = tasks * demand.cpus_per_task;
    }
  }
  if (demand.node_cpus_were_raised) cpus = std::max(cpus, demand.node_cpus);
  const bool has_room = tasks >= demand.tasks_per_node || job.booking.overcommit;
  return has_room && cpus >= demand.node_cpus ? cpus : 0;
}

/// Keeps the first cores that hold `wanted` CPUs.
void take_cores(const BookingCase& job, CpuOffer& offer, Number wanted) {
  const Number on_socket = job.demand.tasks_per_socket * job.demand.cpus_per_task;
  CoreCounter counter(job.demand, offer.cpus_per_core);
  for (Number& cores : offer.cores) {
    if (on_socket > 0) cores = std::min(cores, divide_up(on_socket, offer.cpus_per_core));
    Number taken = 0;
    for (; taken < cores && offer.cpus < wanted; ++taken) {
      offer.cpus += counter.next(wanted - offer.cpus);
    }
    cores = taken;
  }
}

/// The CPUs whose memory the node has.
Number cpus_with_memory(const BookingCase& job, const CpuOffer& offer, Bytes memory) {
  const Demand& demand = job.demand;
  if (!demand.memory.per_cpu || demand.memory.size == 0)
    return demand.memory.size <= memory ? offer.cpus : 0;
  const Number most = memory / demand.memory.size;
  const Unit unit = job.scheduling.unit;
  Number cpus = offer.cpus;
  if (cpus > most && demand.whole_node) return 0;
  if (unit != Unit::cpu && demand.tasks_per_core == 1 && demand.cpus_per_task == 1) {
    cpus = std::min(cpus, most / job.shape.threads);
  } else {
    Number step = unit == Unit::cpu ? 1 : offer.cpus_per_core;
    if (unit == Unit::socket && demand.tasks_per_core == 0 && !job.booking.threads_per_core) {
      step *= job.shape.cores_per_socket;
    }
    cpus = minus(cpus, round_up(minus(cpus, most), step));
  }
  cpus -= cpus % demand.cpus_per_task;
  return cpus < demand.tasks_per_node ? 0 : cpus;
}

/// The fewest tasks for which a node must have CPUs.
Number least_tasks(const BookingCase& job) {
  const Demand& demand = job.demand;
  if (demand.tasks_per_node > 0) return demand.tasks_per_node;
  if (job.booking.overcommit) return 1;
  return std::max<Number>(
      {1, demand.max_nodes == 1 ? demand.tasks : 0,
       demand.tasks_per_socket > 0 ? demand.tasks_per_socket : demand.tasks_per_core});
}

}  // namespace

CpuOffer offer_cpus(const BookingCase& job) {
  const auto& [booking, scheduling, demand, shape, memory] = job;
  CpuOffer offer{.cpus_per_core = booking.threads_per_core.value_or(shape.threads),
                 .cores = free_cores(job)};
  if (demand.tasks_per_core > 0) {
    offer.cpus_per_core = std::min<Number>(
        {offer.cpus_per_core, shape.threads, demand.tasks_per_core * demand.cpus_per_task});
  }
  const Number most = scheduling.most_cpus_per_node.value_or(UINT32_MAX);
  const bool must_have_all =
      demand.whole_node || (booking.sharing == Sharing::with_own_jobs && scheduling.release < 2405);
  if (offer.cpus_per_core > shape.threads || booking.threads_per_core > shape.hardware_threads ||
      demand.tasks_per_socket > Number{shape.cores_per_socket} * shape.threads ||
      (must_have_all && sum(offer.cores) * shape.threads > most)) {
    return {};
  }
  for (Number& cores : offer.cores) {
    if (cores < booking.cores_per_socket.value_or(1)) cores = 0;
  }
  if (shape.sockets - std::ranges::count(offer.cores, 0U) < booking.sockets.value_or(1)) return {};

  take_cores(job, offer, cpus_for_tasks(job, offer));
  offer.cpus = std::min(offer.cpus, most);
  const Number least = times(least_tasks(job), demand.cpus_per_task);
  const Number asked = demand.node_cpus_were_raised ? 0 : demand.node_cpus;
  if (offer.cpus < std::max(least, asked)) return {};
  if (scheduling.grants_memory && memory) {
    const Number cpus = cpus_with_memory(job, offer, *memory);
    offer.is_bound_by_memory = cpus < offer.cpus;
    offer.cpus = cpus < std::max(booking.overcommit ? 0 : least,
                                 offer.is_bound_by_memory ? demand.node_cpus : asked)
                     ? 0
                     : cpus;
  }
  return offer;
}

}  // namespace shmcheck
