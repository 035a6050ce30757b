#include "model/placement.hpp"

#include <algorithm>
#include <set>

namespace shmcheck {
namespace {

using Names = std::set<std::string_view>;

std::uint32_t as_ranks(Bytes count) {
  return static_cast<std::uint32_t>(std::clamp<Bytes>(count, 1, most_ranks));
}

std::uint32_t most_share(const Submission& job) {
  const Bytes nodes = job.least_nodes.value_or(1);
  const Bytes by_count = job.tasks ? minus(*job.tasks, nodes - 1) : most_ranks;
  return as_ranks(std::min<Bytes>(job.tasks_per_node.value_or(most_ranks), by_count));
}

/// The fewest ranks that Slurm could put on a node with `threads` CPUs to a core.
std::uint32_t least_share(const Submission& job, std::uint32_t threads) {
  if (!job.tasks) return as_ranks(job.tasks_per_node.value_or(1));
  const bool fits_one_core =
      !job.least_nodes && job.shares_cores && times(*job.tasks, job.cpus_per_task) <= threads;
  if (job.most_nodes == 1U || fits_one_core) return most_share(job);
  if (!job.tasks_per_node) return 1;
  // The other nodes take as many as they may.
  const Bytes nodes = job.most_nodes.value_or(divide_up(*job.tasks, *job.tasks_per_node));
  return as_ranks(minus(*job.tasks, times(minus(nodes, 1), *job.tasks_per_node)));
}

/// The most memory that `ranks` ranks could get on `node`.
std::optional<Bytes> most_memory(const Submission& job, std::uint32_t ranks,
                                 const ClusterNode& node) {
  if (!job.grants_memory) return std::nullopt;
  if (job.memory) return *job.memory > 0 ? job.memory : node.memory;
  if (!job.most_memory_per_cpu || !node.cores) return node.memory;
  const Bytes threads = node.threads_per_core;
  const Bytes asked = times(ranks, job.cpus_per_task);
  const Bytes booked = times(job.shares_cores ? divide_up(asked, threads) : asked, threads);
  const Bytes all = times(*node.cores, threads);
  return std::min(times(*job.most_memory_per_cpu, job.may_book_more ? all : std::min(booked, all)),
                  node.memory.value_or(largest_size));
}

/// None if the node might hold some share that Slurm could give it.
std::optional<UnfitNode> unfit(const Submission& job, const ClusterNode& node,
                               const SitePolicy& policy) {
  const Node best = node_at_best(node, policy);
  const std::uint32_t least = least_share(job, node.threads_per_core);
  const Bytes capacity =
      node.cores ? times(*node.cores, node.threads_per_core) / job.cpus_per_task : most_ranks;
  const bool is_counted = job.tasks || job.tasks_per_node;
  const std::uint32_t most =
      std::max(least, as_ranks(std::min<Bytes>(is_counted ? most_share(job) : least, capacity)));
  std::optional<UnfitNode> found;
  // Memory comes by the core, so the best share is the least, the first on a further core, or the
  // most.
  const Bytes on_further_core = round_up(least, node.threads_per_core) + 1;
  for (const std::uint32_t ranks :
       {least, as_ranks(std::min<Bytes>(on_further_core, most)), most}) {
    const Request request{job.option, ranks, most_memory(job, ranks, node)};
    const Decision decision = decide(request, best, policy);
    if (decision.store) return std::nullopt;
    if (!found) found = UnfitNode{"", request, best, decision};
    if (least == most) break;
  }
  found->name = node.name;
  return found;
}

bool comes_closer(const UnfitNode& node, const std::optional<UnfitNode>& than) {
  const auto holds = [](const UnfitNode& one) {
    return std::pair(one.decision.on_disk.has, one.node.total_memory);
  };
  return !than || holds(node) > holds(*than);
}

}  // namespace

bool fits_own_memory(const Request& request, const SitePolicy& policy) {
  if (request.option.size && !request.memory) return false;
  Node diskless = node_at_best({}, policy);
  diskless.disk = {};
  return decide(request, diskless, policy).store.has_value();
}

bool is_placed(const Submission& job, const SitePolicy& policy) {
  if (!policy.place || policy.dry_run || !is_checked(job.option, policy)) return false;
  if (job.partitions.empty()) return policy.partitions.empty();
  return std::ranges::all_of(job.partitions, [&](const auto& name) { return policy.covers(name); });
}

bool needs_node_list(const Submission& job, const SitePolicy& policy) {
  if (!job.option.size) return job.option.store == StoreChoice::disk;
  const auto fits = [&](std::uint32_t ranks) {
    std::optional<Bytes> memory = job.memory ? unless_zero(*job.memory) : std::nullopt;
    if (!job.memory && job.least_memory_per_cpu) {
      memory = times(*job.least_memory_per_cpu, times(ranks, job.cpus_per_task));
    }
    return fits_own_memory({job.option, ranks, job.grants_memory ? memory : std::nullopt}, policy);
  };
  // A node is avoided only if every share fails on it, so one that is sure to fit settles it.
  constexpr std::uint32_t most_threads = 8;
  return !fits(least_share(job, most_threads)) && !(job.tasks && fits(most_share(job)));
}

std::optional<UnfitNode> self_contradiction(const Submission& job, const SitePolicy& policy) {
  if (!job.option.size || !job.grants_memory || job.memory.value_or(0) == 0) return std::nullopt;
  // Whichever node gets the most ranks must hold at least an even share.
  const Bytes even = job.tasks && job.most_nodes ? divide_up(*job.tasks, *job.most_nodes) : 1;
  const Request request{job.option, std::max(least_share(job, 1), as_ranks(even)), job.memory};
  const Node best = node_at_best({}, policy);
  const Decision decision = decide(request, best, policy);
  if (decision.store) return std::nullopt;
  return UnfitNode{"", request, best, decision};
}

Placing place_job(const Submission& job, const NodeList& cluster, const SitePolicy& policy) {
  Names partitions(job.partitions.begin(), job.partitions.end());
  if (partitions.empty() && !job.may_be_rerouted && !cluster.default_partition.empty())
    partitions.insert(cluster.default_partition);
  const Names excluded(job.excluded_nodes.begin(), job.excluded_nodes.end());
  const Names named(job.required_nodes.begin(), job.required_nodes.end());
  // From Slurm 23.02, a longer list than the job needs is one to choose from.
  const bool names_a_pool = named.size() > job.most_nodes.value_or(UINT32_MAX);

  Placing placing;
  std::size_t fitting = 0;
  for (const auto& node : cluster.nodes) {
    const bool is_named = named.contains(node.name);
    const bool is_open =
        partitions.empty() || std::ranges::any_of(node.partitions, [&](const auto& name) {
          return partitions.contains(name);
        });
    if (!is_open || excluded.contains(node.name) || (names_a_pool && !is_named)) continue;
    auto found = unfit(job, node, policy);
    if (!found) {
      ++fitting;
      continue;
    }
    if (is_named && !names_a_pool) return {.refusal = Refusal{std::move(*found), true}};
    if (!is_named) placing.avoided.push_back(node.name);
    if (comes_closer(*found, placing.closest)) placing.closest = std::move(found);
  }
  const Bytes by_tasks =
      job.tasks && job.tasks_per_node ? divide_up(*job.tasks, *job.tasks_per_node) : 1;
  if (cluster.is_complete && placing.closest && fitting < job.least_nodes.value_or(by_tasks)) {
    placing.refusal = Refusal{*placing.closest, false, fitting};
  }
  return placing;
}

}  // namespace shmcheck
