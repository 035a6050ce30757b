#include "cli/input/node_listing.hpp"

#include <algorithm>
#include <map>

#include "cli/input/cluster_fields.hpp"
#include "cli/input/slurm_flags.hpp"
#include "controller/built_release.hpp"
#include "model/text.hpp"

namespace shmcheck {
namespace {

Result<SlurmNode> read_listed_node(const Fields& fields) {
  auto node = read_node(fields);
  if (!node) return node;
  const auto is_odd = [](char c) { return c < '!' || c > '~' || c == '[' || c == ','; };
  if (node->name.empty() || std::ranges::any_of(node->name, is_odd)) {
    return refuse("{} is not a node's name", quoted_text(node->name));
  }
  if (!node->real_memory)
    return refuse("node {}: it has no number after RealMemory=", quoted_text(node->name));
  if (fields["CPUTot"].empty()) node->shape.reset();
  return node;
}

}  // namespace

Result<SlurmCluster> parse_node_listing(std::string_view text, std::string_view source) {
  constexpr std::string_view cure = "save the whole output of `scontrol show node`";
  std::vector<std::pair<const char*, int>> starts;
  int number = 0;
  for (const auto line : lines(text)) {
    ++number;
    if (trim(line).starts_with("NodeName=")) starts.emplace_back(line.begin(), number);
  }
  if (starts.empty()) return refuse("{} names no node; {}", source, cure);

  SlurmCluster cluster{.source = Source::listing, .scheduling = {.release = built_release()}};
  std::map<std::string_view, std::string> members;
  for (std::size_t i = 0; i < starts.size(); ++i) {
    const Fields fields(std::string_view(starts[i].first,
                                         i + 1 < starts.size() ? starts[i + 1].first : text.end()));
    auto node = read_listed_node(fields);
    if (!node) return refuse("{} line {}: {}; {}", source, starts[i].second, node.error(), cure);
    for (const auto name : split(fields["Partitions"], ","))
      members[name].append(node->name) += ',';
    cluster.nodes.push_back(std::move(*node));
  }
  for (auto& [name, hosts] : members) {
    cluster.partitions.push_back({std::string(name), false, std::move(hosts), cluster.scheduling});
  }
  return cluster;
}

}  // namespace shmcheck
