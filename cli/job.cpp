#include "cli/job.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "cli/input/configured_cluster.hpp"
#include "cli/input/controller.hpp"
#include "cli/input/gadget4.hpp"
#include "cli/input/job_flags.hpp"
#include "cli/input/job_script.hpp"
#include "cli/input/node_listing.hpp"
#include "cli/input/site.hpp"
#include "cli/input/text_file.hpp"
#include "cli/output/terminal.hpp"
#include "controller/built_release.hpp"
#include "model/text.hpp"
#include "report/decision_text.hpp"

namespace shmcheck {
namespace {

constexpr Bytes largest_script = 4 * MiB;  // Slurm's own default limit
constexpr Bytes largest_listing = 256 * MiB;

Result<JobFlags> read_job_flags(const Arguments& arguments, int release) {
  auto uses = flags_from_variables(Environment(environ), release);
  uses.insert(uses.end(), arguments.slurm_flags.begin(), arguments.slurm_flags.end());
  if (!arguments.script.empty()) {
    const auto script =
        read_text_file(arguments.script, largest_script).and_then([&](const std::string& text) {
          return parse_job_script(text, arguments.script, ignores_pbs(uses));
        });
    if (!script) return tl::unexpected(script.error());
    for (const auto& warning : script->warnings) complain(warning);
    uses.insert(uses.begin(), script->flags.begin(), script->flags.end());
  }
  return weigh_flags(std::move(uses), release);
}

Result<void> read_gadget4(Job& job, const Arguments& arguments) {
  const std::string& path = arguments.gadget4;
  auto gadget = read_text_file(path, largest_script).and_then([&](const std::string& text) {
    return parse_gadget4(text, path);
  });
  if (!gadget) return tl::unexpected(gadget.error());
  job.noncontiguous = true;
  return assign(job.gadget4.emplace(*gadget).build, parse_gadget4_build(arguments.gadget4_build));
}

Result<Job> read_job(const Arguments& arguments, int release) {
  auto flags = read_job_flags(arguments, release);
  if (!flags) return tl::unexpected(flags.error());
  for (const auto& warning : flags->warnings) complain(warning);
  Job job{{std::move(flags->booking), flags->in_force, flags->option},
          {},
          arguments.noncontiguous,
          flags->uncounted};
  auto read = assign(job.library, parse_library(arguments.library));
  if (read && !arguments.gadget4.empty()) read = read_gadget4(job, arguments);
  return read.map([&] { return std::move(job); });
}

Result<SlurmCluster> find_cluster(const Arguments& arguments,
                                  const std::optional<SlurmConf>& conf) {
  if (!arguments.listing.empty()) {
    return read_text_file(arguments.listing, largest_listing)
        .and_then(
            [&](const std::string& text) { return parse_node_listing(text, arguments.listing); });
  }
  // Slurm's commands hang or crash on a slurm.conf that is missing or includes itself. With none
  // named, they may still find the controller through DNS.
  const bool may_answer = conf ? !conf->problem() && !(conf->setting("slurmctldhost").empty() &&
                                                       conf->setting("controlmachine").empty())
                               : std::getenv("SLURM_CONF") == nullptr;
  if (may_answer && !arguments.offline) {
    if (auto answer = ask_for_cluster()) return std::move(*answer);
  }
  if (conf) return read_cluster(*conf, built_release());
  return SlurmCluster{
      .scheduling = {.release = built_release()},
      .uncounted = {"the site's settings, as there is no controller and no slurm.conf"}};
}

}  // namespace

Result<Question> read_question(const Arguments& arguments) {
  // A saved listing may be another cluster's.
  const auto conf = arguments.listing.empty() ? SlurmConf::find() : std::nullopt;
  auto cluster = find_cluster(arguments, conf);
  if (!cluster) return tl::unexpected(cluster.error());
  auto job = read_job(arguments, cluster->scheduling.release);
  if (!job) return tl::unexpected(job.error());
  const auto site_lines = conf ? find_site_lines(*conf) : std::vector<PlugstackLine>{};
  if (!site_lines.empty()) job->policy = site_lines.front().policy().value_or(SitePolicy{});
  const auto unsized =
      std::ranges::find_if(cluster->nodes, [](const SlurmNode& node) { return !node.real_memory; });
  if (unsized != cluster->nodes.end() && cluster->scheduling.grants_memory) {
    complain(
        fmt::format("node {} has no RealMemory in slurm.conf, so Slurm counts 1 MiB; set it there",
                    quoted_text(unsized->name)));
  }
  return Question{std::move(*job), std::move(*cluster), conf ? conf->path() : ""};
}

std::string reason_text(const JobVerdict& judged, const SitePolicy& policy) {
  const auto& [request, node, decision, certain, grown, tightest] = judged.verdict;
  if (judged.grant.lack != Lack::nothing) return judged.grant.obstacle;
  if (!decision.store) return shortage_text(request, decision, policy);
  if (judged.fails_gadget4_check) {
    return fmt::format(
        "the window goes to disk, but Gadget-4's own check wants {} in /dev/shm, which can have {}",
        format_size(judged.tightest.need), format_size(judged.tightest.has));
  }
  const bool had_to_move =
      decision.store == Store::disk && request.option.store != StoreChoice::disk;
  return had_to_move ? "in memory it " + offer_text(decision.in_memory, policy) : "";
}

}  // namespace shmcheck
