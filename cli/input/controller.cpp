#include "cli/input/controller.hpp"

#include <algorithm>
#include <array>

#include "cli/input/cluster_fields.hpp"
#include "cli/input/node_listing.hpp"
#include "cli/input/slurm_command.hpp"
#include "cli/input/slurm_flags.hpp"
#include "controller/built_release.hpp"
#include "model/hostlist.hpp"
#include "model/text.hpp"

namespace shmcheck {
namespace {

using Errors = SlurmCommand::Errors;
constexpr std::chrono::seconds patience{5};

SlurmCommand show(const char* subject) {
  return {{"scontrol", "--local", "--all", "--oneliner", "show", subject}, Errors::dropped};
}

int read_release(std::string_view version) {
  const auto parts = split(version, ".");
  if (parts.size() < 2) return built_release();
  return static_cast<int>(parse_count(parts[0], 0, 99).value_or(0) * 100 +
                          parse_count(parts[1], 0, 99).value_or(0));
}

}  // namespace

Result<SlurmCluster> parse_cluster(std::string_view config, std::string_view partitions,
                                   std::string_view nodes) {
  const Fields settings(config, true);
  auto cluster =
      read_settings(settings, Source::controller, read_release(settings["SLURM_VERSION"]));
  if (!cluster) return cluster;
  for (const auto line : lines(partitions)) {
    if (!line.starts_with("PartitionName=")) continue;
    const auto read = assign(cluster->partitions.emplace_back(),
                             read_partition(Fields(line), cluster->scheduling));
    if (!read) return tl::unexpected(read.error());
  }
  return parse_node_listing(nodes, "scontrol's answer").map([&](SlurmCluster listed) {
    cluster->nodes = std::move(listed.nodes);
    return std::move(*cluster);
  });
}

std::optional<Result<SlurmCluster>> ask_for_cluster() {
  // Only ping gives up at once on a controller that is down.
  const auto ping = SlurmCommand({"scontrol", "--local", "ping"}, Errors::dropped).wait(patience);
  if (!ping || ping->text.find(" UP") == std::string::npos) return std::nullopt;
  std::array commands{show("config"), show("partition"), show("node")};
  std::vector<std::string> texts;
  for (auto& command : commands) {
    auto answer = command.wait(patience);
    if (!answer || !answer->succeeded) return std::nullopt;
    texts.push_back(std::move(answer->text));
  }
  return parse_cluster(texts[0], texts[1], texts[2]).map_error([](const std::string& why) {
    return why + "; give --offline to read slurm.conf instead";
  });
}

TestAnswer parse_trial(std::string_view text) {
  const auto all = lines(trim(text));
  for (const auto line : all) {
    const auto parts = words(line);
    const auto after = [&](std::string_view word) {
      const auto found = std::ranges::find(parts, word);
      return parts.end() - found > 1 ? found[1] : "";
    };
    const auto cpus = to_number(after("using"));
    const auto nodes = expand_hosts(after("nodes"));
    if (cpus && nodes && !nodes->empty())
      return {std::nullopt, std::string(after("partition")), *nodes, *cpus};
  }
  return {.refusal = all.empty() ? "sbatch gave no answer" : quoted_text(all.back())};
}

TestAnswer try_submission(const std::vector<JobFlag>& flags) {
  std::vector<std::string> command{"sbatch", "--test-only", "--wrap=true"};
  for (const auto& flag : flags) command.push_back(flag.text());
  const auto answer = SlurmCommand(command, Errors::captured).wait(patience);
  return parse_trial(answer ? answer->text : "");
}

}  // namespace shmcheck
