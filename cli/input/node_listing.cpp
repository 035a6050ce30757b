#include "cli/input/node_listing.hpp"

#include <algorithm>

#include "model/text.hpp"

namespace shmcheck {
namespace {

constexpr std::string_view name_key = "NodeName=";

/// The first value of `key`. Free text, such as Reason, comes after every key that is read.
std::optional<std::string_view> field(std::string_view record, std::string_view key) {
  constexpr std::string_view blanks = " \t\r\n";
  for (auto at = record.find(key); at != std::string_view::npos; at = record.find(key, at + 1)) {
    if (at > 0 && blanks.find(record[at - 1]) == std::string_view::npos) continue;
    const auto rest = record.substr(at + key.size());
    return rest.substr(0, rest.find_first_of(blanks));
  }
  return std::nullopt;
}

Result<ClusterNode> read_node(std::string_view record) {
  std::string problem;
  const auto number = [&](std::string_view key, std::optional<std::string_view> otherwise) {
    const auto text = field(record, key);
    const auto parsed = parse_count(text ? *text : otherwise.value_or(""), 0, UINT32_MAX);
    if (!parsed) problem = fmt::format("it has no number after {}", key);
    return parsed.value_or(0);
  };
  const auto partitions = split(field(record, "Partitions=").value_or(""), ",");
  ClusterNode node = cluster_node({std::string(field(record, name_key).value_or("")),
                                   number("Sockets=", "0"),
                                   number("CoresPerSocket=", "0"),
                                   number("ThreadsPerCore=", "1"),
                                   number("CPUTot=", "0"),
                                   number("CPUEfctv=", "0"),
                                   number("RealMemory=", std::nullopt) * MiB,
                                   number("MemSpecLimit=", "0") * MiB,
                                   number("TmpDisk=", "0") * MiB,
                                   {partitions.begin(), partitions.end()}});
  if (node.name.empty() ||
      std::ranges::any_of(node.name, [](char c) { return c < '!' || c > '~'; })) {
    problem = "its name is not printable";
  }
  if (!problem.empty()) return refuse("node {}: {}", quoted_text(node.name), problem);
  return node;
}

}  // namespace

Result<std::vector<ClusterNode>> parse_node_listing(std::string_view text,
                                                    std::string_view source) {
  constexpr std::string_view cure = "save the whole output of `scontrol show node`";
  std::vector<std::pair<const char*, int>> starts;
  int number = 0;
  for (const auto line : lines(text)) {
    ++number;
    if (trim(line).starts_with(name_key)) starts.emplace_back(line.begin(), number);
  }
  if (starts.empty()) return refuse("{} names no node; {}", source, cure);

  std::vector<ClusterNode> nodes;
  for (std::size_t i = 0; i < starts.size(); ++i) {
    auto node =
        read_node({starts[i].first, i + 1 < starts.size() ? starts[i + 1].first : text.end()});
    if (!node) return refuse("{} line {}: {}; {}", source, starts[i].second, node.error(), cure);
    nodes.push_back(std::move(*node));
  }
  return nodes;
}

}  // namespace shmcheck
