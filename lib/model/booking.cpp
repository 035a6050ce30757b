#include "model/booking.hpp"

#include <algorithm>

#include "model/layout.hpp"
#include "model/task_spread.hpp"
#include "model/text.hpp"

namespace shmcheck {
namespace {

using Number = std::uint64_t;
/// The CPUs that count towards memory and ranks, of those that are billed.
Number usable_cpus(const BookingCase& job, Number billed) {
  const Number threads = job.shape.threads;
  const Number asked = job.booking.threads_per_core.value_or(threads);
  const Unit unit = job.scheduling.unit;
  if (unit == Unit::cpu || (unit == Unit::node && job.scheduling.release < 2311)) return billed;
  return asked < threads ? billed / threads * asked : billed;
}

Number cpus_of_whole_node(const BookingCase& job, const CpuOffer& offer) {
  const NodeShape& shape = job.shape;
  if (job.scheduling.unit == Unit::node) return Number{shape.cores()} * shape.threads;
  const Number threads =
      std::min(job.booking.threads_per_core.value_or(shape.threads), shape.threads);
  const Number cpus =
      job.demand.reserved_cores ? offer.cpus : shape.cpus() / shape.threads * threads;
  return threads < shape.threads && job.scheduling.unit != Unit::cpu ? cpus * shape.threads : cpus;
}

/// select/linear looks at a node's CPUs and memory alone.
CpuOffer offer_whole_node(const BookingCase& job) {
  const auto& [booking, scheduling, demand, shape, memory] = job;
  const Number cpus = std::max(Number{shape.cores()} * shape.threads,
                               times(shape.cores() * demand.tasks_per_core, demand.cpus_per_task));
  if (cpus < demand.node_cpus || booking.sockets > shape.sockets ||
      booking.cores_per_socket > shape.cores_per_socket ||
      booking.threads_per_core > shape.hardware_threads) {
    return {};
  }
  const Number for_tasks = demand.tasks_per_node * demand.cpus_per_task;
  return {.cpus = for_tasks > 0 ? std::min(cpus, for_tasks) : cpus};
}

Grant lacking(Lack lack, std::string obstacle) {
  return {.lack = lack, .obstacle = std::move(obstacle)};
}

Grant lacking_memory(Bytes memory) {
  return lacking(Lack::memory, fmt::format("the job books more than the node's {} of memory",
                                           format_size(memory)));
}

Grant lacking_cpus(const BookingCase& job, const CpuOffer& offer) {
  if (offer.is_bound_by_memory && job.memory) return lacking_memory(*job.memory);
  if (const auto most = job.scheduling.most_cpus_per_node; most && *most < job.shape.cpus()) {
    return lacking(Lack::cpus, fmt::format("the partition's MaxCPUsPerNode is {}", *most));
  }
  return lacking(Lack::cpus, fmt::format("the job books more than the node's {} can give",
                                         counted(job.shape.cpus(), "CPU")));
}

void grant_memory(Grant& grant, const MemoryRule& rule, std::optional<Bytes> of_node) {
  if (rule.per_cpu && rule.size == 0) return;
  if (rule.per_cpu) grant.memory_per_cpu = rule.size;
  const Bytes size = std::min(times(rule.size, rule.per_cpu ? grant.usable_cpus : 1), largest_size);
  grant.memory = size > 0 ? size : of_node;
}

Grant make_grant(const BookingCase& job, const Counts& billed) {
  Counts usable;
  for (const Number cpus : billed) usable.push_back(usable_cpus(job, cpus));
  const Counts ranks = lay_out_ranks(job, usable);
  const auto [fewest, most] = std::ranges::minmax(ranks);
  Grant grant{.ranks = static_cast<std::uint32_t>(std::clamp<Number>(most, 1, most_ranks)),
              .nodes = static_cast<std::uint32_t>(ranks.size()),
              .is_even = fewest == most,
              .usable_cpus =
                  usable[static_cast<std::size_t>(std::ranges::find(ranks, most) - ranks.begin())],
              .all_cpus = 0};
  const Number socket = job.scheduling.unit == Unit::socket
                            ? Number{job.shape.cores_per_socket} * job.shape.threads
                            : 1;
  const bool is_whole = job.demand.whole_node && job.scheduling.unit != Unit::node;
  for (const Number cpus : billed)
    grant.all_cpus += is_whole ? job.shape.cpus() : round_up(cpus, socket);
  if (!job.scheduling.grants_memory) return grant;
  const auto& [size, per_cpu] = job.demand.memory;
  const bool is_linear = job.scheduling.unit == Unit::node;
  if (job.memory &&
      times(size, per_cpu ? std::ranges::max(is_linear ? billed : usable) : 1) > *job.memory) {
    return lacking_memory(*job.memory);
  }
  grant_memory(grant, {size, per_cpu && (size > 0 || !is_linear)}, job.memory);
  return grant;
}

Grant book_shape(const Booking& booking, const Scheduling& scheduling, const NodeShape& shape,
                 const NodePool& pool) {
  const auto demand =
      make_demand(booking, scheduling, Number{shape.cores()} * shape.threads, pool.memory);
  if (!demand) return lacking(Lack::permission, demand.error());
  if (scheduling.unit == Unit::node && scheduling.grants_memory && demand->memory.size == 0 &&
      pool.reserves_memory) {
    return lacking(Lack::memory,
                   "select/linear books all of RealMemory, and MemSpecLimit keeps some back");
  }
  const BookingCase job{booking, scheduling, *demand, shape, pool.memory};
  const CpuOffer offer = scheduling.unit == Unit::node ? offer_whole_node(job) : offer_cpus(job);
  if (offer.cpus == 0) return lacking_cpus(job, offer);
  const Counts offered = pick_nodes(job, offer, pool.count);
  if (offered.empty()) {
    if (pick_nodes(job, offer, NodePool{}.count).empty()) return lacking_cpus(job, offer);
    return lacking(Lack::nodes, fmt::format("the job needs more than the {} that it may use",
                                            counted(pool.count, "node")));
  }
  if (demand->whole_node) {
    const Number cpus = cpus_of_whole_node(job, offer);
    const Number room =
        std::max<Number>(usable_cpus(job, cpus) / demand->cpus_per_task, 1) * offered.size();
    const bool checks_room = scheduling.release >= 2411 && scheduling.unit != Unit::node;
    if (checks_room && booked_tasks(job, offered) > room) return lacking_cpus(job, offer);
    return make_grant(job, Counts(offered.size(), cpus));
  }
  auto cpus = deal_cpus(job, offered);
  if (!cpus) return lacking_cpus(job, offer);
  for (Number& count : *cpus) count = billed_cpus(job, offer, count);
  return make_grant(job, *cpus);
}

/// An even share of the job, on one node that is just large enough.
Grant book_to_measure(const Booking& booking, const Scheduling& scheduling, const NodePool& pool) {
  const Scheduling unbound{.release = scheduling.release,
                           .unit = scheduling.unit == Unit::cpu ? Unit::cpu : Unit::core,
                           .grants_memory = scheduling.grants_memory,
                           .one_task_per_core = scheduling.one_task_per_core,
                           .default_memory = scheduling.default_memory,
                           .default_memory_per_gpu = scheduling.default_memory_per_gpu};
  const Demand demand = make_demand(booking, unbound, 1, std::nullopt).value_or(Demand{});
  const Number share = divide_up(demand.tasks, demand.min_nodes);
  const Number tasks =
      std::min<Number>(demand.tasks_per_node > 0 ? demand.tasks_per_node : share, most_ranks);
  const Number hardware = pool.shape ? pool.shape->threads : pool.threads;
  Number threads = std::min<Number>(booking.threads_per_core.value_or(hardware), hardware);
  const Number usable_threads = threads;
  if (demand.tasks_per_core > 0)
    threads = std::min(threads, demand.tasks_per_core * demand.cpus_per_task);
  Number cpus = std::max(booking.overcommit ? 0 : tasks * demand.cpus_per_task, demand.node_cpus);
  if (unbound.unit == Unit::core) cpus = divide_up(cpus, threads) * usable_threads;

  const Number ranks = tasks > 0 ? tasks : cpus / demand.cpus_per_task;
  const Number nodes = std::max(demand.min_nodes, divide_up(demand.tasks, ranks));
  Grant grant{.ranks = static_cast<std::uint32_t>(std::min<Number>(ranks, most_ranks)),
              .nodes = static_cast<std::uint32_t>(nodes),
              .is_even = demand.tasks == 0 || demand.tasks == nodes * ranks,
              .usable_cpus = cpus,
              .all_cpus = times(cpus, nodes)};
  if (scheduling.grants_memory) grant_memory(grant, demand.memory, pool.memory);
  return grant;
}

}  // namespace

Grant book(const Booking& booking, const Scheduling& scheduling, const NodePool& pool) {
  Grant grant = pool.shape ? book_shape(booking, scheduling, *pool.shape, pool) : Grant{};
  if (pool.shape && grant.lack == Lack::nothing) return grant;
  Grant asked = book_to_measure(booking, scheduling, pool);
  if (!pool.shape && pool.memory && asked.memory > pool.memory)
    grant = lacking_memory(*pool.memory);
  asked.lack = grant.lack;
  asked.obstacle = grant.obstacle;
  return asked;
}

}  // namespace shmcheck
