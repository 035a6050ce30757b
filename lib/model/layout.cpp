#include "model/layout.hpp"

#include <algorithm>

#include "model/hostlist.hpp"
#include "model/text.hpp"

namespace shmcheck {
namespace {

/// The first `hosts` entries of "2(x3),1", or fewer where it ends or is malformed.
std::vector<std::uint32_t> expand_counts(std::string_view text, std::size_t hosts) {
  std::vector<std::uint32_t> counts;
  for (const auto run : split(text, ",")) {
    const auto parts = split(run, "(x)");
    if (parts.empty()) break;
    const auto count = parse_count(parts[0], 0, most_ranks);
    const auto repeats = parts.size() > 1 ? to_number(parts[1]) : 1;
    if (!count || !repeats) break;
    counts.insert(counts.end(), std::min<std::size_t>(*repeats, hosts - counts.size()), *count);
  }
  return counts;
}

/// What follows the name of each per-job variable, for each component.
std::vector<std::string> component_suffixes(const Environment& environment) {
  constexpr std::uint32_t most_components = 128;
  const auto components = parse_count(environment["SLURM_HET_SIZE"], 1, most_components);
  if (!components) return {""};
  std::vector<std::string> suffixes;
  for (std::uint32_t index = 0; index < *components; ++index) {
    suffixes.push_back(fmt::format("_HET_GROUP_{}", index));
  }
  return suffixes;
}

}  // namespace

std::vector<std::vector<Placement>> read_placements(const Environment& environment) {
  std::vector<std::vector<Placement>> components;
  for (const auto& suffix : component_suffixes(environment)) {
    const auto variable = [&](const char* name) { return environment[name + suffix]; };
    const auto hosts =
        expand_hosts(variable("SLURM_JOB_NODELIST")).value_or(std::vector<std::string>{});
    const auto ranks = expand_counts(variable("SLURM_TASKS_PER_NODE"), hosts.size());
    const auto cpus = expand_counts(variable("SLURM_JOB_CPUS_PER_NODE"), hosts.size());
    const Bytes per_node = parse_size(variable("SLURM_MEM_PER_NODE")).value_or(0);
    const Bytes per_cpu = parse_size(variable("SLURM_MEM_PER_CPU")).value_or(0);
    auto& placements = components.emplace_back();
    for (std::size_t i = 0; i < std::min(ranks.size(), cpus.size()); ++i) {
      const Bytes memory = std::clamp(times(per_cpu, cpus[i]), per_node, largest_size);
      placements.push_back({hosts[i], std::max(ranks[i], 1U), cpus[i], unless_zero(memory)});
    }
  }
  return components;
}

std::string job_layout(const Environment& environment) {
  std::string layout = fmt::format("{};", environment["SLURM_JOB_ID"]);
  if (const auto saved = environment[layout_variable]; saved.starts_with(layout)) {
    return std::string(saved);
  }
  for (const auto& suffix : component_suffixes(environment)) {
    layout += fmt::format("{}={};", environment["SLURM_JOB_NODELIST" + suffix],
                          environment["SLURM_TASKS_PER_NODE" + suffix]);
  }
  return layout;
}

std::optional<Share> share_in_layout(std::string_view layout, std::string_view node) {
  constexpr std::size_t most_pieces = 129;
  const auto pieces = split(layout, ";");
  if (pieces.size() > most_pieces) return std::nullopt;
  for (const auto component : pieces) {
    const auto [list, counts_text] = key_value(component);
    if (!counts_text) continue;
    const auto index = host_index(list, node);
    if (!index) continue;
    const auto counts = expand_counts(*counts_text, *index + 1);
    if (*index < counts.size() && counts.back() > 0) return Share{*index, counts.back()};
  }
  return std::nullopt;
}

std::uint32_t ranks_from_cpus(std::uint32_t cores, std::uint32_t threads_per_core,
                              std::uint32_t cpus_per_task) {
  return static_cast<std::uint32_t>(std::clamp<Bytes>(
      times(cores, threads_per_core) / std::max(cpus_per_task, 1U), 1, most_ranks));
}

}  // namespace shmcheck
