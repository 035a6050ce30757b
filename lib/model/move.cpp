#include "model/move.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "model/hostlist.hpp"
#include "model/placement.hpp"

namespace shmcheck {
namespace {

using Names = std::set<std::string>;

Request request_at(const BatchHost& host, const Placement& placement) {
  if (placement.node == host.name) return host.request;
  // Slurm exports a memory request even where it grants none.
  return {host.request.option, placement.ranks,
          host.request.memory ? placement.memory : std::nullopt};
}

std::optional<UnfitNode> unfit(const Request& request, const ClusterNode& node,
                               const SitePolicy& policy) {
  const Node best = node_at_best(node, policy);
  const Decision decision = decide(request, best, policy);
  if (decision.store) return std::nullopt;
  return UnfitNode{node.name, request, best, decision};
}

/// The component's heaviest request, as it would be on `node`.
Request heaviest(const BatchHost& host, std::size_t component, const QueuedJob& job,
                 const ClusterNode& node) {
  Request request = host.request;
  if (component < host.components.size() && !host.components[component].empty()) {
    request = request_at(
        host, *std::ranges::max_element(host.components[component], {}, &Placement::ranks));
  }
  if (job.whole_nodes && request.memory) request.memory = node.memory;
  request.limit.reset();
  return request;
}

bool is_open_to(const ClusterNode& node, const QueuedJob& job) {
  return std::ranges::find_first_of(node.partitions, job.partitions) != node.partitions.end();
}

bool names_any(const std::vector<std::string>& required, const Names& names) {
  return std::ranges::any_of(required, [&](const auto& name) { return names.contains(name); });
}

}  // namespace

bool peers_are_in_doubt(const BatchHost& host) {
  return std::ranges::any_of(host.components, [&](const auto& placements) {
    return std::ranges::any_of(placements, [&](const Placement& placement) {
      return placement.node != host.name &&
             !fits_own_memory(request_at(host, placement), host.policy);
    });
  });
}

std::vector<UnfitNode> unfit_peers(const BatchHost& host, const std::vector<ClusterNode>& cluster) {
  std::map<std::string_view, const Placement*> peers;
  for (const auto& placements : host.components) {
    for (const auto& placement : placements) peers.emplace(placement.node, &placement);
  }
  std::vector<UnfitNode> found;
  for (const auto& node : cluster) {
    const auto peer = peers.find(node.name);
    if (peer == peers.end() || node.name == host.name) continue;
    if (auto one = unfit(request_at(host, *peer->second), node, host.policy)) found.push_back(*one);
  }
  return found;
}

tl::expected<Move, Obstacle> plan_move(const BatchHost& host, const std::vector<QueuedJob>& jobs,
                                       const std::vector<ClusterNode>& cluster) {
  Names leaving;
  if (host.standing == Standing::too_small) leaving.insert(host.name);
  for (const auto& peer : unfit_peers(host, cluster)) leaving.insert(peer.name);
  const JobNote note = jobs.at(0).note.value_or(JobNote{});
  const auto were_busy = expand_hosts(note.busy_nodes).value_or(std::vector<std::string>{});
  Names busy(were_busy.begin(), were_busy.end());
  busy.insert(host.name);

  // Without the note, a node that is only busy would stay excluded for good.
  Move move{.leaves_for_good = !leaving.empty(), .busy_nodes = {busy.begin(), busy.end()}};
  if (leaving.empty() && jobs.front().note) move.elsewhere.emplace();
  for (const auto& job : jobs) {
    if (!job.may_requeue) return tl::unexpected(Obstacle::no_requeue);
    if (names_any(job.required_nodes, leaving)) return tl::unexpected(Obstacle::required_node);
    if (!leaving.empty() && minus(job.restarts, note.waits) >= host.policy.max_requeues) {
      return tl::unexpected(Obstacle::too_many_requeues);
    }
    const Names required(job.required_nodes.begin(), job.required_nodes.end());
    Names excluded(job.excluded_nodes.begin(), job.excluded_nodes.end());
    for (const auto& name : were_busy) excluded.erase(name);
    excluded.insert(leaving.begin(), leaving.end());
    std::size_t fitting = 0;
    std::size_t free = 0;
    for (const auto& node : cluster) {
      if (!is_open_to(node, job) || excluded.contains(node.name)) continue;
      const bool holds_it =
          node.name == host.name || required.contains(node.name) ||
          !unfit(heaviest(host, move.exclusions.size(), job, node), node, host.policy);
      if (!holds_it) excluded.insert(node.name);
      fitting += holds_it ? 1 : 0;
      free += holds_it && !busy.contains(node.name) ? 1 : 0;
    }
    if (fitting < job.node_count) {
      if (!leaving.empty()) return tl::unexpected(Obstacle::no_node_left);
      excluded = {job.excluded_nodes.begin(), job.excluded_nodes.end()};  // it fits as it is placed
      for (const auto& name : were_busy) excluded.erase(name);
    }
    move.exclusions.emplace_back(excluded.begin(), excluded.end());
    if (free < job.node_count || names_any(job.required_nodes, busy)) move.elsewhere.reset();
    excluded.insert(busy.begin(), busy.end());
    if (move.elsewhere) move.elsewhere->emplace_back(excluded.begin(), excluded.end());
  }
  return move;
}

Departure plan_departure(const Move& move, const std::optional<JobNote>& earlier, JobNote news,
                         std::optional<Time> start_elsewhere, Time now) {
  const bool goes_elsewhere =
      move.elsewhere && start_elsewhere && *start_elsewhere < now + std::chrono::minutes(1);
  Departure departure{.exclusions = goes_elsewhere ? *move.elsewhere : move.exclusions,
                      .waits = !move.leaves_for_good && !goes_elsewhere,
                      .earlier_waits = earlier ? earlier->waits : 0};
  news.event = departure.waits ? Event::waits : Event::moved;
  news.waits = departure.earlier_waits + (move.leaves_for_good ? 0 : 1);
  if (goes_elsewhere) news.busy_nodes = fold_hosts(move.busy_nodes);
  if (earlier) departure.note = std::move(news);
  return departure;
}

}  // namespace shmcheck
