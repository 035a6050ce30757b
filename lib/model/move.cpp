#include "model/move.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace shmcheck {
namespace {

Bytes scaled(Bytes size, Bytes to, Bytes from) {
  if (from == 0 || to == from) return size;
  return static_cast<Bytes>(static_cast<double>(size) * static_cast<double>(to) /
                            static_cast<double>(from));
}

Request request_at(const BatchHost& host, const Placement& placement) {
  if (placement.node == host.name) return host.request;
  // Slurm exports a memory request even where it grants none.
  return {host.request.option, placement.ranks, host.request.memory > 0 ? placement.memory : 0};
}

class Judge {
 public:
  Judge(const BatchHost& host, const std::vector<ClusterNode>& cluster) : host_(host) {
    for (const auto& node : cluster) nodes_.emplace(node.name, &node);
  }

  const ClusterNode* find(const std::string& name) const {
    const auto found = nodes_.find(name);
    return found == nodes_.end() ? nullptr : found->second;
  }

  Bytes memory_of(const std::string& name) const {
    const auto* node = find(name);
    return node != nullptr ? node->memory : 0;
  }

  /// The controller does not know the size of /dev/shm. A node that fails even with an endless one
  /// is certainly unfit, and one that fails with the batch host's share of RAM probably is.
  std::optional<UnfitNode> unfit(const Request& request, const ClusterNode& node) const {
    const Bytes likely_shm = scaled(host_.shm_size, node.memory, memory_of(host_.name));
    for (const Bytes shm_size : {unlimited, likely_shm}) {
      const Plan plan = decide(request, idle_node(node, shm_size), host_.policy);
      if (!plan.store) return UnfitNode{node.name, request, plan, shm_size == unlimited};
    }
    return std::nullopt;
  }

  /// The component's heaviest request, as it would be on `node`.
  Request heaviest(std::size_t component, const QueuedJob& job, const ClusterNode& node) const {
    if (component >= host_.components.size() || host_.components[component].empty()) {
      return host_.request;
    }
    const auto& placement =
        *std::ranges::max_element(host_.components[component], {}, &Placement::ranks);
    Request request = request_at(host_, placement);
    if (job.whole_nodes)
      request.memory = scaled(request.memory, node.memory, memory_of(placement.node));
    return request;
  }

 private:
  const BatchHost& host_;
  std::map<std::string_view, const ClusterNode*> nodes_;
};

bool is_open_to(const ClusterNode& node, const QueuedJob& job) {
  return std::ranges::find_first_of(node.partitions, job.partitions) != node.partitions.end();
}

}  // namespace

bool peers_are_in_doubt(const BatchHost& host) {
  Node diskless = idle_node({}, 0);
  diskless.tmp = {};
  return std::ranges::any_of(host.components, [&](const auto& placements) {
    return std::ranges::any_of(placements, [&](const Placement& placement) {
      const Request request = request_at(host, placement);
      return placement.node != host.name && !decide(request, diskless, host.policy).store;
    });
  });
}

std::vector<UnfitNode> unfit_peers(const BatchHost& host, const std::vector<ClusterNode>& cluster) {
  const Judge judge(host, cluster);
  std::vector<UnfitNode> unfit;
  for (const auto& placements : host.components) {
    for (const auto& placement : placements) {
      const auto* node = judge.find(placement.node);
      if (node == nullptr || node->name == host.name) continue;
      if (auto found = judge.unfit(request_at(host, placement), *node)) unfit.push_back(*found);
    }
  }
  return unfit;
}

tl::expected<Exclusions, Obstacle> plan_move(const BatchHost& host,
                                             const std::vector<QueuedJob>& jobs,
                                             const std::vector<ClusterNode>& cluster) {
  const Judge judge(host, cluster);
  std::set<std::string> leaving;
  std::set<std::string> doubted;
  if (host.rejected) leaving.insert(host.name);
  const auto peers = unfit_peers(host, cluster);
  for (const auto& peer : peers) (peer.certain ? leaving : doubted).insert(peer.name);
  if (leaving.empty()) leaving = doubted;

  Exclusions exclusions;
  for (const auto& job : jobs) {
    if (!job.may_requeue) return tl::unexpected(Obstacle::no_requeue);
    if (std::ranges::find_first_of(job.required_nodes, leaving) != job.required_nodes.end()) {
      return tl::unexpected(Obstacle::required_node);
    }
    if (job.restarts >= host.policy.max_requeues)
      return tl::unexpected(Obstacle::too_many_requeues);

    const std::set<std::string> required(job.required_nodes.begin(), job.required_nodes.end());
    std::set<std::string> excluded(job.excluded_nodes.begin(), job.excluded_nodes.end());
    excluded.insert(leaving.begin(), leaving.end());
    std::vector<std::string> doubtful;
    std::size_t fitting = 0;
    for (const auto& node : cluster) {
      if (!is_open_to(node, job) || excluded.contains(node.name)) continue;
      const auto unfit = judge.unfit(judge.heaviest(exclusions.size(), job, node), node);
      if (!unfit || required.contains(node.name)) {
        ++fitting;
      } else if (unfit->certain) {
        excluded.insert(node.name);
      } else {
        doubtful.push_back(node.name);
      }
    }
    if (fitting >= job.node_count) {
      excluded.insert(doubtful.begin(), doubtful.end());
    } else if (leaving == doubted || fitting + doubtful.size() < job.node_count) {
      return tl::unexpected(Obstacle::no_node_left);
    }
    exclusions.emplace_back(excluded.begin(), excluded.end());
  }
  return exclusions;
}

}  // namespace shmcheck
