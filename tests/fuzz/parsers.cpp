// Every parser of outside text, and the arithmetic behind it. The first byte picks the parser.
#include <array>
#include <cstdlib>

#include "cli/input/gadget4.hpp"
#include "cli/input/job_script.hpp"
#include "cli/input/node_listing.hpp"
#include "model/hostlist.hpp"
#include "model/layout.hpp"
#include "model/text.hpp"
#include "model/variables.hpp"
#include "node/cgroup.hpp"
#include "node/fault.hpp"
#include "node/oom_log.hpp"
#include "report/plan_text.hpp"
#include "store/job_directory.hpp"

namespace {

using namespace shmcheck;

void require(bool holds) {
  if (!holds) std::abort();
}

void judge(const Request& request, const ClusterNode& node) {
  const Plan plan = decide(request, idle_node(node, node.memory / 2), {});
  require(plan.footprint.space() >= plan.asked && !rejection_text("n", request, plan).empty());
}

void job_option(std::string_view text) {
  if (const auto option = parse_job_option(text)) judge({*option, most_ranks, GiB}, {});
}

void job_variables(std::string_view text) {
  const auto all = lines(text);
  const std::vector<std::string> entries(all.begin(), all.end());
  std::vector<const char*> pointers(entries.size() + 1);
  std::ranges::transform(entries, pointers.begin(), &std::string::c_str);
  const Environment environment(pointers.data());
  read_placements(environment);
  require(ranks_in_layout(job_layout(environment), "n1").value_or(1) <= most_ranks);
  variable_changes(environment, nullptr);
}

void hosts(std::string_view text) {
  if (const auto names = expand_hosts(text); names && !names->empty() && names->size() < 1000) {
    fold_hosts(*names);
    require(host_index(text, names->back()) < names->size());
  }
}

void job_script(std::string_view text) {
  JobFlags flags;
  const ClusterNode node{"n", 20, 2, 64 * GiB};
  if (const auto script = parse_job_script(text, ""); script && apply_flags(flags, script->flags)) {
    const Grant grant = book(flags.booking, {}, node);
    judge({flags.option, grant.ranks, grant.memory}, node);
  }
}

void node_listing(std::string_view text) {
  for (const auto& node : parse_node_listing(text, "").value_or(std::vector<ClusterNode>{})) {
    const Grant grant = book({.exclusive = true}, {}, node);
    judge({{.check = true}, grant.ranks, grant.memory}, node);
  }
}

void node_text(std::string_view text) {
  find_step_cgroup(text);
  job_of_directory(text);
  OomLog("/step_0", {}).read_record(text);
  try {
    node_from_text(text);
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
    node_listing,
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
