// Which of a cluster's nodes a job may use.
#include <algorithm>
#include <unordered_set>

#include "model/cluster.hpp"
#include "model/hostlist.hpp"
#include "model/text.hpp"

namespace shmcheck {
namespace {

bool has_features(const SlurmNode& node, std::string_view constraint) {
  const auto features = split(node.features, ",");
  const auto has = [&](std::string_view name) {
    return std::ranges::find(features, name) != features.end();
  };
  const auto wanted = split(constraint, "&,|");
  return constraint.find('|') == std::string_view::npos ? std::ranges::all_of(wanted, has)
                                                        : std::ranges::any_of(wanted, has);
}

bool is_allowed(const Booking& booking, const SlurmNode& node) {
  return !std::ranges::binary_search(booking.excluded_nodes, node.name) &&
         (booking.constraint.empty() || has_features(node, booking.constraint)) &&
         (booking.gpus_per_node.value_or(0) == 0 || node.has_gpus) &&
         node.tmp_disk >= booking.tmp_disk.value_or(0);
}

Result<std::vector<const Partition*>> find_partitions(const Booking& booking,
                                                      const SlurmCluster& cluster, bool anywhere) {
  std::vector<const Partition*> found;
  for (const auto& name : booking.partitions) {
    const auto known = std::ranges::find(cluster.partitions, name, &Partition::name);
    if (known == cluster.partitions.end())
      return refuse("there is no partition {}; see sinfo", quoted_text(name));
    found.push_back(&*known);
  }
  if (!found.empty()) return found;
  for (const auto& partition : cluster.partitions) {
    if (partition.is_default || anywhere)
      found.insert(partition.is_default ? found.begin() : found.end(), &partition);
  }
  if (found.empty() || anywhere) found.push_back(nullptr);
  return found;
}

Result<void> check_names(const std::vector<std::string>& names, const SlurmCluster& cluster) {
  if (names.empty()) return {};
  std::unordered_set<std::string_view> known;
  for (const auto& node : cluster.nodes) known.insert(node.name);
  for (const auto& name : names) {
    if (!known.contains(name)) return refuse("there is no node {}; see sinfo", quoted_text(name));
  }
  return {};
}

}  // namespace

std::vector<Candidate> named_only(const Booking& booking, std::vector<Candidate> candidates) {
  std::erase_if(candidates, [&](const Candidate& candidate) {
    return !std::ranges::binary_search(booking.named_nodes, candidate.node->name);
  });
  return candidates;
}

Result<std::vector<Candidate>> find_candidates(const Booking& booking, const SlurmCluster& cluster,
                                               bool anywhere) {
  if (cluster.described_node) {
    const auto known = find_partitions(booking, cluster, false);
    return std::vector<Candidate>{{&*cluster.described_node, known ? known->front() : nullptr}};
  }
  const auto partitions =
      check_names(booking.named_nodes, cluster)
          .and_then([&] { return check_names(booking.excluded_nodes, cluster); })
          .and_then([&] { return find_partitions(booking, cluster, anywhere); });
  if (!partitions) return tl::unexpected(partitions.error());
  std::vector<Candidate> found;
  std::vector<bool> is_taken(cluster.nodes.size());
  for (const Partition* partition : *partitions) {
    const bool has_all = partition == nullptr || !partition->hosts;
    const auto hosts = expand_hosts(has_all ? "" : *partition->hosts);
    if (!hosts) return tl::unexpected(hosts.error());
    const std::unordered_set<std::string_view> members(hosts->begin(), hosts->end());
    const auto start = std::ssize(found);
    for (std::size_t index = 0; index < cluster.nodes.size(); ++index) {
      const SlurmNode& node = cluster.nodes[index];
      if ((anywhere && is_taken[index]) || !(has_all || members.contains(node.name)) ||
          !is_allowed(booking, node))
        continue;
      is_taken[index] = true;
      found.push_back({&node, partition});
    }
    std::stable_sort(found.begin() + start, found.end(),
                     [](const auto& a, const auto& b) { return a.node->weight < b.node->weight; });
  }
  return found;
}

void describe_node(SlurmCluster& cluster, const Booking& booking, const NodeFigures& figures) {
  if (figures == NodeFigures{} && !cluster.nodes.empty()) return;
  const auto candidates = find_candidates(booking, cluster, false);
  SlurmNode node = candidates && !candidates->empty() ? *candidates->front().node : SlurmNode{};
  node.name.clear();
  cluster.threads_per_core = figures.threads.value_or(node.shape ? node.shape->threads : 1);
  if (figures.cores) node.shape = NodeShape{.cores_per_socket = *figures.cores};
  if (node.shape) node.shape->threads = node.shape->hardware_threads = cluster.threads_per_core;
  if (figures.memory) node.reserved_memory = 0;
  if (figures.memory) node.real_memory = unless_zero(*figures.memory);
  node.tmp_disk = figures.tmp_disk.value_or(node.tmp_disk);
  const bool counts_sockets =
      booking.sockets || booking.tasks_per_socket || cluster.scheduling.unit == Unit::socket;
  if (figures.cores && counts_sockets)
    cluster.uncounted.emplace_back("the sockets of a node given by --node-cores");
  if (cluster.nodes.empty() && cluster.source != Source::nothing &&
      !(figures.cores && figures.memory)) {
    cluster.uncounted.emplace_back("the nodes, as slurm.conf lists none");
  }
  cluster.described_node = node;
}

}  // namespace shmcheck
