// How Slurm rounds a node's CPUs up to cores and sockets.
#include <algorithm>
#include <utility>

#include "model/cpu_offer.hpp"

namespace shmcheck {
namespace {

using Number = std::uint64_t;

/// Fills the socket that fits best, and then the next.
Number cores_in_blocks(const BookingCase& job, const CpuOffer& offer, Number cpus) {
  CoreCounter counter(job.demand, offer.cpus_per_core);
  Counts free = offer.cores;
  std::ranges::sort(free, std::greater{});
  Number cores = 0;
  for (auto socket = free.begin(); socket != free.end() && *socket > 0 && cpus > 0; ++socket) {
    Number taken = 0;
    for (; taken < *socket && cpus > 0; ++taken) cpus -= counter.next(cpus);
    cores += job.scheduling.unit == Unit::socket ? job.shape.cores_per_socket : taken;
  }
  return cores;
}

/// Under --ntasks-per-socket, Slurm leaves out the first sockets that it can do without.
void drop_spare_sockets(Counts& free, const BookingCase& job, Number per_core, Number cpus) {
  const Number on_socket = job.demand.tasks_per_socket * job.demand.cpus_per_task;
  Counts counts;
  for (const Number cores : free) counts.push_back(cores * per_core);
  for (Number& count : counts) {
    if (sum(counts) > cpus) count = std::min(count, on_socket);
  }
  for (std::size_t socket = 0; socket < free.size() && sum(counts) > cpus; ++socket) {
    if (sum(counts) - counts[socket] >= cpus) free[socket] = counts[socket] = 0;
  }
}

/// Keeps a task's CPUs on one socket, and deals out the rest a core at a time.
Number cores_in_turn(const BookingCase& job, const CpuOffer& offer, Number cpus) {
  const Number per_core = offer.cpus_per_core;
  const Number per_task = job.demand.cpus_per_task;
  Counts free = offer.cores;
  Counts taken(free.size());
  std::vector<bool> ran_out(free.size());
  if (job.demand.tasks_per_socket > 0) {
    drop_spare_sockets(free, job, per_core, cpus);
  } else if (per_task > 1) {
    CoreCounter counter(job.demand, per_core);
    for (std::size_t socket = 0; socket < free.size(); ++socket) {
      Number room = free[socket] * per_core / per_task * per_task;
      for (; room > 0 && cpus > 0 && taken[socket] < free[socket]; ++taken[socket]) {
        const Number used = counter.next(unlimited);
        room = room < per_core ? 0 : room - used;
        cpus = cpus < per_core ? 0 : cpus - used;
      }
      ran_out[socket] = room > 0 && cpus > 0;
    }
  }
  for (Number before = 0; cpus > 0 && std::exchange(before, cpus) != cpus;) {
    for (std::size_t socket = 0; socket < free.size() && cpus > 0; ++socket) {
      ran_out[socket] = taken[socket] == free[socket];
      if (ran_out[socket]) continue;
      ++taken[socket];
      cpus = minus(cpus, per_core);
    }
  }
  for (std::size_t socket = 0; socket < free.size(); ++socket) {
    const bool is_whole = job.scheduling.unit == Unit::socket && !ran_out[socket];
    if (is_whole && taken[socket] > 0) taken[socket] = job.shape.cores_per_socket;
  }
  return sum(taken);
}

}  // namespace

Number billed_cpus(const BookingCase& job, const CpuOffer& offer, Number cpus) {
  if (job.scheduling.unit == Unit::cpu) return cpus;
  const SocketOrder order = job.booking.socket_order;
  const bool in_blocks = order == SocketOrder::block ||
                         (order == SocketOrder::by_default && job.scheduling.block_by_default);
  return (in_blocks ? cores_in_blocks : cores_in_turn)(job, offer, cpus) * job.shape.threads;
}

}  // namespace shmcheck
