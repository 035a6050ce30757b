#include "plugin/submission.hpp"

#include <unistd.h>

#include <algorithm>

#include "controller/built_release.hpp"
#include "controller/host_program.hpp"
#include "model/hostlist.hpp"
#include "model/memory_bounds.hpp"
#include "model/memory_rule.hpp"
#include "model/text.hpp"
#include "node/slurm_conf.hpp"

namespace shmcheck {
namespace {

bool has_any(std::initializer_list<const char*> names) {
  return std::ranges::any_of(names,
                             [](const char* name) { return submitted_option(name).has_value(); });
}

std::optional<std::uint32_t> count_in(std::string_view text) {
  const auto count = parse_count(text, 1, INT32_MAX);
  return count ? std::optional(*count) : std::nullopt;
}

std::optional<std::uint32_t> count_of(const char* name) {
  return count_in(submitted_option(name).value_or(""));
}

std::optional<Bytes> size_of(const char* name) {
  const auto text = submitted_option(name);
  // Slurm spells a size of 0 "0?".
  const auto size = parse_size(text && text->starts_with('0') ? "0" : text.value_or(""));
  return size ? std::optional(*size) : std::nullopt;
}

std::optional<MemoryRule> default_memory_in(const SlurmConf::Settings& settings) {
  const auto size = [&](std::string_view key) {
    return settings.contains(key) ? std::optional(conf_size(value_of(settings, key)))
                                  : std::nullopt;
  };
  return memory_rule(size("defmempernode"), size("defmempercpu"));
}

PartitionTerms terms_of(const std::optional<SlurmConf>& conf, std::string_view partition) {
  const auto settings = conf ? conf->partition(partition) : std::nullopt;
  if (!settings) return {.books_more = true};
  const MemoryRule usual = partition_default(
      default_memory_in(*settings), default_memory_in(conf->settings()).value_or(MemoryRule{}),
      built_release());
  const auto per_cpu = usual.per_cpu ? unless_zero(usual.size) : std::nullopt;
  return {.default_per_cpu = per_cpu,
          .default_per_node = per_cpu ? std::nullopt : std::optional(usual.size),
          .books_more = settings->contains("exclusive") ||
                        settings->contains("selecttypeparameters") ||
                        same_word(value_of(*settings, "oversubscribe"), "exclusive")};
}

/// From slurm.conf, so that a job which fits its default memory costs the controller nothing.
std::vector<PartitionTerms> read_terms(const std::vector<std::string>& partitions) {
  const auto conf = SlurmConf::find();
  if (partitions.empty()) return {terms_of(conf, "")};
  std::vector<PartitionTerms> terms;
  terms.reserve(partitions.size());
  for (const auto& name : partitions) terms.push_back(terms_of(conf, name));
  return terms;
}

MemoryFlags read_memory_flags(const SlurmSettings& slurm) {
  return {.per_node = size_of("mem"),
          .per_cpu = size_of("mem-per-cpu"),
          .may_raise_default = slurm.has_submit_plugins ||
                               has_any({"mem-per-gpu", "gres", "gpus", "gpus-per-node",
                                        "gpus-per-socket", "gpus-per-task", "tres-per-task"}),
          .may_skip_cpus = has_any({"overcommit", "mem-per-gpu"})};
}

}  // namespace

std::optional<Submission> read_submission(const JobOption& option) {
  const auto required = expand_hosts(submitted_option("nodelist").value_or(""));
  const auto excluded = expand_hosts(submitted_option("exclude").value_or(""));
  if (!can_edit_request() || !required || !excluded ||
      has_any({"clusters", "nodefile", "no-allocate"}))
    return std::nullopt;
  const SlurmSettings slurm = slurm_settings();
  const auto partition_text = submitted_option("partition").value_or("");
  const auto partitions = split(partition_text, ",");
  const auto nodes_text = submitted_option("nodes").value_or("");
  const auto node_counts = split(nodes_text, "-,:");
  Submission job{
      .option = option,
      .partitions = {partitions.begin(), partitions.end()},
      .may_be_rerouted = slurm.has_submit_plugins || has_any({"reservation"}),
      .required_nodes = *required,
      .excluded_nodes = *excluded,
      .least_nodes = node_counts.empty() ? std::nullopt : count_in(node_counts.front()),
      .most_nodes = node_counts.empty() || contains(nodes_text, ":") ? std::nullopt
                                                                     : count_in(node_counts.back()),
      .tasks = count_of("ntasks"),
      .tasks_per_node = count_of("ntasks-per-node"),
      .cpus_per_task = count_of("cpus-per-task").value_or(1),
      .grants_memory = slurm.grants_memory,
      .may_book_more =
          !slurm.books_whole_cores ||
          has_any({"exclusive", "mincpus", "cpus-per-gpu", "gres", "gpus", "gpus-per-node",
                   "gpus-per-socket", "gpus-per-task", "tres-per-task", "core-spec", "thread-spec",
                   "extra-node-info", "sockets-per-node", "cores-per-socket", "ntasks-per-socket",
                   "ntasks-per-gpu"}),
      .shares_cores = slurm.shares_cores &&
                      !has_any({"hint", "threads-per-core", "ntasks-per-core", "extra-node-info",
                                "spread-job", "distribution", "ntasks-per-socket"})};
  const MemoryFlags flags = read_memory_flags(slurm);
  bound_memory(job, flags,
               depends_on_partition(job, flags) ? read_terms(job.partitions)
                                                : std::vector<PartitionTerms>{});
  return job;
}

std::optional<Trial> read_trial(const Submission& job) {
  if (!has_any({"constraint", "gres", "reservation"})) return std::nullopt;
  const auto text = [](const char* name) { return submitted_option(name).value_or(""); };
  return Trial{.uid = getuid(),
               .gid = getgid(),
               .account = text("account"),
               .qos = text("qos"),
               .partition = text("partition"),
               .reservation = text("reservation"),
               .features = text("constraint"),
               .tres_per_node = text("gres"),
               .nodes = job.least_nodes.value_or(1)};
}

}  // namespace shmcheck
