#include "cli/input/configured_cluster.hpp"

#include <unistd.h>

#include <algorithm>

#include "cli/input/cluster_fields.hpp"
#include "model/hostlist.hpp"
#include "model/text.hpp"

namespace shmcheck {
namespace {

Result<void> add_nodes(SlurmCluster& cluster, const SlurmConf::Settings& line) {
  auto node = read_node(Fields(line));
  if (!node) return tl::unexpected(node.error() + "; correct it");
  auto names = expand_hosts(node->name);
  if (!names) return tl::unexpected(names.error());
  if (same_word(value_of(line, "state"), "future")) return {};
  if (cluster.nodes.size() + names->size() > most_hosts) {
    return refuse(
        "there are more than {} nodes; describe one with --node-cores and --node-memory instead",
        most_hosts);
  }
  for (auto& name : *names) {
    node->name = std::move(name);
    cluster.nodes.push_back(*node);
  }
  return {};
}

/// Puts the hosts of each NodeSet in its place. None for ALL.
std::optional<std::string> resolve_sets(std::string_view list, const SlurmConf& conf,
                                        const SlurmCluster& cluster) {
  std::vector<std::string> parts;
  for (const auto part : split(list, ",")) {
    if (same_word(part, "all")) return std::nullopt;
    const auto set = std::ranges::find_if(
        conf.node_sets(), [&](const auto& line) { return value_of(line, "nodeset") == part; });
    parts.emplace_back(set == conf.node_sets().end() ? part : value_of(*set, "nodes"));
    if (set == conf.node_sets().end()) continue;
    if (same_word(parts.back(), "all")) return std::nullopt;
    for (const auto& node : cluster.nodes) {
      if (std::ranges::count(split(node.features, ","), value_of(*set, "features")) > 0)
        parts.push_back(node.name);
    }
  }
  return join(parts, ",");
}

Result<void> add_partition(SlurmCluster& cluster, const SlurmConf::Settings& line,
                           const SlurmConf& conf) {
  auto partition = read_partition(Fields(line), cluster.scheduling);
  if (!partition) return tl::unexpected(partition.error() + "; correct it");
  partition->hosts = resolve_sets(value_of(line, "nodes"), conf, cluster);
  for (auto& earlier : cluster.partitions) earlier.is_default &= !partition->is_default;
  cluster.partitions.push_back(std::move(*partition));
  return {};
}

}  // namespace

Result<SlurmCluster> read_cluster(const SlurmConf& conf, int release) {
  if (const auto& problem = conf.problem()) return tl::unexpected(*problem);
  auto cluster = read_settings(Fields(conf.settings()), Source::slurm_conf, release);
  if (!cluster) return refuse("{}: {}; correct it", quoted_text(conf.path()), cluster.error());
  if (access(path_beside(conf.path(), "topology.yaml").c_str(), F_OK) == 0) {
    cluster->uncounted_in_spread.emplace_back(
        "topology.yaml, which may spread the ranks otherwise");
  }
  Result<void> added;
  for (const auto& line : conf.node_lines()) {
    if (added) added = add_nodes(*cluster, line);
  }
  for (const auto& line : conf.partition_lines()) {
    if (added) added = add_partition(*cluster, line, conf);
  }
  if (!added) return refuse("{}: {}", quoted_text(conf.path()), added.error());
  return cluster;
}

}  // namespace shmcheck
