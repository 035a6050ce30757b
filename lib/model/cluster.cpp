#include "model/cluster.hpp"

#include <algorithm>
#include <map>

#include "model/doubts.hpp"
#include "model/text.hpp"

namespace shmcheck {
namespace {

/// Nodes of one partition that Slurm cannot tell apart, and what they would grant.
struct Kind {
  std::vector<Candidate> members;
  Grant grant;

  bool is_bookable() const { return grant.lack == Lack::nothing; }
};

/// A job may span the kinds of a partition, so each is booked as if all that serve were like it.
std::vector<Kind> book_kinds(const Booking& booking, const SlurmCluster& cluster,
                             const std::vector<Candidate>& candidates) {
  std::vector<Kind> kinds;
  std::map<NodeKind, std::size_t> indices;
  std::map<const Partition*, std::size_t> usable;
  for (const auto& candidate : candidates) {
    const auto [entry, is_new] = indices.try_emplace(kind_of(candidate), kinds.size());
    if (is_new) kinds.push_back({.grant = book(booking, cluster, candidate)});
    kinds[entry->second].members.push_back(candidate);
    if (kinds[entry->second].is_bookable()) ++usable[candidate.partition];
  }
  for (auto& kind : kinds) {
    const Candidate& first = kind.members.front();
    if (!cluster.described_node && kind.is_bookable() &&
        kind.grant.nodes > usable[first.partition]) {
      kind.grant = book(booking, cluster, first, usable[first.partition]);
    }
  }
  return kinds;
}

/// --nodelist names nodes that the job must have or, from 23.02, more than it needs to choose from.
std::vector<Kind> book_named(const Booking& booking, const SlurmCluster& cluster,
                             const std::vector<Candidate>& candidates) {
  const auto& names = booking.named_nodes;
  const auto named = named_only(booking, candidates);
  const auto least =
      std::min(booking.min_nodes.value_or(UINT32_MAX), booking.tasks.value_or(UINT32_MAX));
  if (least < names.size() && cluster.scheduling.release >= 2302)
    return book_kinds(booking, cluster, named);
  if (named.size() < names.size()) return {};
  auto kinds = book_kinds(booking, cluster, candidates);
  const auto needs_more = [&](const Kind& kind) {
    return kind.is_bookable() && kind.grant.nodes > names.size();
  };
  return std::ranges::any_of(kinds, needs_more) ? kinds : book_kinds(booking, cluster, named);
}

/// The first that can be booked, or the likely node's where that is no heavier.
const Kind& choose(const std::vector<Kind>& kinds, std::string_view likely_node) {
  const auto first = std::ranges::find_if(kinds, &Kind::is_bookable);
  if (first == kinds.end()) return kinds.front();
  const auto is_likely = [&](const Candidate& member) {
    return member.node->name == likely_node &&
           member.node->weight <= first->members.front().node->weight;
  };
  const auto likely = std::ranges::find_if(kinds, [&](const Kind& kind) {
    return kind.is_bookable() && std::ranges::any_of(kind.members, is_likely);
  });
  return likely == kinds.end() ? *first : *likely;
}

/// Idle nodes are picked by weight, so heavier ones that differ matter only on a busy cluster.
void note_other_kinds(ClusterBooking& booked, const Booking& booking,
                      const std::vector<Kind>& kinds, const Kind& chosen) {
  const Grant& grant = chosen.grant;
  const bool suffices = chosen.is_bookable() && grant.nodes <= chosen.members.size() &&
                        booking.min_nodes == booking.max_nodes && !booking.spread;
  for (const Kind& kind : kinds) {
    // A limit on memory is held against one node of the partition, whichever the job gets.
    const bool is_barred = kind.grant.lack == Lack::permission;
    const bool differs = kind.is_bookable()
                             ? !gives_the_same(kind.grant, grant)
                             : &kind != &chosen && (is_barred != (grant.lack == Lack::permission) ||
                                                    lets_slurm_spread(booking, grant));
    if (!differs) continue;
    const auto [node, partition] = kind.members.front();
    const bool is_elsewhere = partition != chosen.members.front().partition;
    if (suffices && !is_barred && !is_elsewhere && booking.named_nodes.empty() &&
        node->weight > chosen.members[grant.nodes - 1].node->weight) {
      if (kind.is_bookable()) booked.other_kind = node->name;
      continue;
    }
    booked.uncounted.push_back(fmt::format(
        "the job may also get nodes like {}{}, which differ; `shmcheck nodes` shows each kind",
        node->name, is_elsewhere ? " in partition " + partition->name : ""));
    return;
  }
}

}  // namespace

Grant book(const Booking& booking, const SlurmCluster& cluster, const Candidate& candidate,
           std::size_t nodes) {
  const SlurmNode& node = *candidate.node;
  NodePool pool{.shape = node.shape,
                .reserves_memory = node.reserved_memory > 0,
                .count = nodes,
                .threads = cluster.threads_per_core};
  if (node.real_memory) pool.memory = minus(*node.real_memory, node.reserved_memory);
  if (!node.real_memory && !cluster.described_node && cluster.source == Source::slurm_conf)
    pool.memory = MiB;  // Slurm's default
  return book(booking, scheduling_of(cluster, candidate), pool);
}

Result<ClusterBooking> book_on_cluster(const Booking& booking, const SlurmCluster& cluster,
                                       std::string_view likely_node) {
  const auto candidates = find_candidates(booking, cluster, false);
  if (!candidates) return tl::unexpected(candidates.error());
  const auto kinds = booking.named_nodes.empty() || cluster.described_node
                         ? book_kinds(booking, cluster, *candidates)
                         : book_named(booking, cluster, *candidates);
  if (kinds.empty()) {
    ClusterBooking booked{
        book(booking, cluster.scheduling, {}), {}, {}, cluster.scheduling, cluster.uncounted};
    booked.grant.lack = Lack::permission;
    booked.grant.obstacle = no_candidates;
    return booked;
  }
  const Kind& chosen = choose(kinds, likely_node);
  const Candidate& first = chosen.members.front();
  const auto disk = [](const Candidate& member) { return member.node->tmp_disk; };
  ClusterBooking booked{chosen.grant, *first.node, *std::ranges::max(chosen.members, {}, disk).node,
                        scheduling_of(cluster, first),
                        uncounted_settings(booking, cluster, first, chosen.grant)};
  note_other_kinds(booked, booking, kinds, chosen);
  return booked;
}

}  // namespace shmcheck
