// Every parser of outside text, and the arithmetic behind it. The first byte picks the parser.
#include <array>
#include <cstdlib>

#include "cli/input/controller.hpp"
#include "cli/input/gadget4.hpp"
#include "cli/input/job_flags.hpp"
#include "cli/input/job_script.hpp"
#include "model/hostlist.hpp"
#include "model/layout.hpp"
#include "model/paste_lines.hpp"
#include "model/survey.hpp"
#include "model/text.hpp"
#include "model/variables.hpp"
#include "node/cgroup.hpp"
#include "node/fault.hpp"
#include "report/decision_text.hpp"
#include "store/job_directory.hpp"
#include "store/record_text.hpp"

namespace {

using namespace shmcheck;

void require(bool holds) {
  if (!holds) std::abort();
}

void judge(const Request& request) {
  const Verdict verdict = judge_from_afar(request, {}, {});
  require(verdict.decision.footprint.space() >= verdict.decision.asked);
  require(
      !rejection_text({.request = request, .node = verdict.node, .node_name = "n"}, false).empty());
}

void job_option(std::string_view text) {
  if (const auto option = parse_job_option(text)) judge({*option, most_ranks, GiB});
}

void job_variables(std::string_view text) {
  const auto all = lines(text);
  const std::vector<std::string> entries(all.begin(), all.end());
  std::vector<const char*> pointers(entries.size() + 1);
  std::ranges::transform(entries, pointers.begin(), &std::string::c_str);
  const Environment environment(pointers.data());
  read_placements(environment);
  require(share_in_layout(job_layout(environment), "n1").value_or(Share{}).ranks <= most_ranks);
  variable_changes(environment, std::nullopt);
}

void hosts(std::string_view text) {
  if (const auto names = expand_hosts(text); names && !names->empty() && names->size() < 1000) {
    fold_hosts(*names);
    require(host_index(text, names->back()) < names->size());
  }
}

void estimate(const PlannedJob& job, const SlurmCluster& cluster) {
  if (const auto estimated = estimate_job(job, cluster))
    lines_to_paste(job, cluster, *estimated, true);
  survey_nodes(job, cluster);
}

void job_script(std::string_view text) {
  for (const int release : {2205, 2605}) {
    const auto flags = parse_job_script(text, "").and_then(
        [&](const JobScript& script) { return weigh_flags(script.flags, release); });
    if (!flags) continue;
    SlurmCluster cluster{.nodes = {{"n1", NodeShape{2, 10, 2, 2}, 64 * GiB}},
                         .scheduling = {.release = release, .most_memory = MemoryRule{GiB, true}}};
    estimate({flags->booking, flags->in_force, flags->option}, cluster);
    cluster.described_node.emplace();
    estimate({flags->booking, flags->in_force, flags->option}, cluster);
  }
}

/// The same text as settings, partitions and nodes.
void controller_text(std::string_view text) {
  parse_trial(text);
  if (const auto cluster = parse_cluster(text, text, text)) {
    estimate({{.sharing = Sharing::exclusive}}, *cluster);
    estimate({{.tasks = 5, .cpus_per_task = 3}}, *cluster);
  }
}

void node_text(std::string_view text) {
  find_step_cgroup(text);
  job_of_directory(text);
  try {
    node_from_text(text);
    line_from_text(text);
    if (const auto job = job_from_text(text)) require(job_from_text(to_text(*job)).has_value());
  } catch (const Fault&) {
    return;  // a newer version
  }
}

constexpr std::array<void (*)(std::string_view), 8> parsers{
    job_option,
    job_variables,
    hosts,
    job_script,
    controller_text,
    node_text,
    [](std::string_view text) { parse_site_policy(words(text)); },
    [](std::string_view text) { parse_gadget4(text, ""); }};

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  if (size > 0)
    parsers.at(static_cast<unsigned char>(data[0]) % parsers.size())({data + 1, size - 1});
  return 0;
}
