#include "model/task_spread.hpp"

#include <algorithm>
#include <utility>

namespace shmcheck {
namespace {

using Number = std::uint64_t;

/// The part of `total` that falls to one of `count`, when it is dealt out in turn.
Number share_of(Number total, Number count, Number index) {
  return (total + count - 1 - index) / count;
}

}  // namespace

Counts pick_nodes(const BookingCase& job, const CpuOffer& offer, Number available) {
  const Demand& demand = job.demand;
  Number least = demand.min_nodes;
  if (demand.tasks_per_node > 0 && (demand.max_nodes != 1 || job.scheduling.release < 2605)) {
    least = std::max(least, divide_up(demand.tasks, demand.tasks_per_node));
  }
  Number most = std::min<Number>({available, job.scheduling.max_nodes.value_or(UINT32_MAX),
                                  demand.max_nodes > 0 ? demand.max_nodes : unlimited});
  // Even with --ntasks-per-node, these stop at one node for each task of the smallest job.
  if (demand.tasks > 0 && job.scheduling.unit != Unit::node) {
    if (job.scheduling.release < 2302) most = std::min(most, std::max(demand.tasks, least));
    if (job.scheduling.least_loaded_first || job.booking.spread)
      most = std::min(most, demand.tasks);
  }
  const Number kept =
      offer.cpus_per_core * (job.scheduling.unit == Unit::socket ? job.shape.cores_per_socket : 1);
  Counts cpus;
  Number missing = demand.cpus;
  while (cpus.size() < most &&
         (cpus.size() < std::max(least, demand.wanted_nodes) || missing > 0)) {
    const Number wanted = minus(missing, minus(least, cpus.size() + 1) * kept);
    const bool takes_all = demand.whole_node || offer.cpus <= wanted;
    cpus.push_back(takes_all ? offer.cpus : std::max(wanted, demand.node_cpus));
    missing = minus(missing, cpus.back());
  }
  return missing == 0 && cpus.size() >= least ? cpus : Counts{};
}

Number booked_tasks(const BookingCase& job, const Counts& offered) {
  const Demand& demand = job.demand;
  const int release = job.scheduling.release;
  const Number by_node = demand.tasks_per_node * offered.size();
  Number cpus = std::max({by_node, demand.cpus, offered.size() * demand.node_cpus});
  if (job.booking.overcommit && demand.tasks > 0) cpus = std::min(sum(offered), demand.tasks);
  if (release < 2411) {
    if (job.booking.overcommit || demand.cpus_per_task == 1) return cpus;
  } else if (demand.tasks_are_given && (by_node == 0 || release < 2511)) {
    return demand.tasks;
  }
  return by_node > 0 ? by_node : cpus / demand.cpus_per_task;
}

std::optional<Counts> deal_cpus(const BookingCase& job, const Counts& offered) {
  const Demand& demand = job.demand;
  const Number per_task = demand.cpus_per_task;
  const Number most = demand.tasks_per_node > 0 ? demand.tasks_per_node : unlimited;
  Number left = std::max<Number>(booked_tasks(job, offered), 1);
  Counts tasks(offered.size());
  const auto deal = [&](Number step) {
    const Number before = left;
    for (std::size_t node = 0; node < tasks.size(); ++node) {
      const Number room = std::min(most, std::max<Number>(offered[node] / per_task, 1));
      const Number more = std::min({step, left, room - tasks[node]});
      tasks[node] += more;
      left -= more;
    }
    return left < before;
  };
  deal(1);
  deal(per_task % job.shape.threads / per_task);
  // From 23.02, -c makes sbatch send a per-task resource, with which --overcommit books every task.
  const bool deals_more =
      !job.booking.overcommit || (job.booking.cpus_per_task && job.scheduling.release >= 2302);
  for (bool has_room = deals_more; has_room && left > 0;)
    has_room = deal(std::max<Number>(job.shape.threads / per_task, 1));
  if (deals_more && left > 0 && job.scheduling.release >= 2411) return std::nullopt;
  Counts cpus;
  for (std::size_t node = 0; node < tasks.size(); ++node) {
    const Number extra = deals_more ? share_of(left, tasks.size(), node) : 0;
    cpus.push_back(std::min(offered[node], times(tasks[node] + extra, per_task)));
  }
  return cpus;
}

Counts lay_out_ranks(const BookingCase& job, const Counts& cpus) {
  const Demand& demand = job.demand;
  Counts room;
  for (const Number count : cpus) room.push_back(count / demand.cpus_per_task);
  const bool by_node =
      demand.tasks_per_node > 0 && (!demand.tasks_are_given || job.scheduling.release < 2302);
  Number left = by_node            ? demand.tasks_per_node * cpus.size()
                : demand.tasks > 0 ? demand.tasks
                                   : sum(room);
  const bool packs = (job.scheduling.release >= 2605 ? job.booking.pack_nodes : std::nullopt)
                         .value_or(job.scheduling.pack_nodes);
  Counts ranks(cpus.size());
  for (Number step = 1, before = 0; std::exchange(before, left) != left; step = packs ? left : 1) {
    for (std::size_t node = 0; node < ranks.size(); ++node) {
      const Number more = std::min({step, left, std::max<Number>(room[node], 1) - ranks[node]});
      ranks[node] += more;
      left -= more;
    }
  }
  for (std::size_t node = 0; node < ranks.size(); ++node) {
    ranks[node] += share_of(left, ranks.size(), node);
  }
  return ranks;
}

}  // namespace shmcheck
