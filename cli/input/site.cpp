#include "cli/input/site.hpp"

#include <algorithm>

#include "model/hostlist.hpp"
#include "model/layout.hpp"
#include "model/text.hpp"
#include "node/files.hpp"

namespace shmcheck {
namespace {

void read_plugstack(const std::string& path, int depth, std::vector<PlugstackLine>& found) {
  constexpr int deepest = 4;
  const auto text = read_file(path).value_or("");
  for (const auto line : lines(text)) {
    const auto parts = words(line.substr(0, line.find('#')));
    if (parts.size() < 2) continue;
    const std::string target(parts[1]);
    if (parts[0] == "include" && depth < deepest) {
      for (const auto& file : matching_paths(path_beside(path, target)))
        read_plugstack(file, depth + 1, found);
    } else if (target.substr(target.rfind('/') + 1).starts_with("shmcheck")) {
      found.push_back({path, parts[0] == "required", target, {parts.begin() + 2, parts.end()}});
    }
  }
}

SlurmConf::Settings partition_settings(const SlurmConf& conf, std::string_view names) {
  return conf.partition(key_value(names, ',').key).value_or(SlurmConf::Settings{});
}

}  // namespace

std::string plugstack_path(const SlurmConf& conf) {
  return path_beside(conf.path(), conf.setting("plugstackconfig", "plugstack.conf"));
}

std::vector<PlugstackLine> find_site_lines(const SlurmConf& conf) {
  std::vector<PlugstackLine> found;
  read_plugstack(plugstack_path(conf), 0, found);
  return found;
}

Scheduling read_scheduling(const SlurmConf& conf, std::string_view partition) {
  const auto settings = partition_settings(conf, partition);
  const bool has_own = settings.contains("defmempercpu") || settings.contains("defmempernode");
  const auto size = [&](std::string_view key) {
    return parse_size(has_own ? value_of(settings, key) : conf.setting(key)).value_or(0);
  };
  const auto resources = lower(conf.setting("selecttypeparameters", "CR_Core_Memory"));
  return {.grants_memory = resources.find("_memory") != std::string::npos,
          .whole_nodes = same_word(conf.setting("selecttype"), "select/linear") ||
                         same_word(value_of(settings, "oversubscribe"), "exclusive"),
          .default_memory = size("defmempernode"),
          .default_memory_per_cpu = size("defmempercpu")};
}

ClusterNode typical_node(const SlurmConf& conf, std::string_view partition) {
  const auto settings = partition_settings(conf, partition);
  const auto members = expand_hosts(value_of(settings, "nodes"));
  ClusterNode node{.name = members && !members->empty() ? members->front() : ""};
  if (!conf.node(node.name)) node.name = conf.first_node_name();  // Nodes=ALL, or a node set
  const auto line = conf.node(node.name);
  if (!line) return {};

  const auto count = [&](std::string_view key, std::uint32_t otherwise) {
    return parse_count(value_of(*line, key), 1, most_ranks).value_or(otherwise);
  };
  const auto size = [&](std::string_view key) {
    return parse_size(value_of(*line, key)).value_or(0);
  };
  return cluster_node({node.name,
                       count("sockets", count("socketsperboard", 1) * count("boards", 1)),
                       count("corespersocket", 1), count("threadspercore", 1), count("cpus", 0), 0,
                       size("realmemory"), size("memspeclimit"), size("tmpdisk")});
}

}  // namespace shmcheck
