#include "cli/job.hpp"

#include "cli/input/job_script.hpp"
#include "cli/input/site.hpp"
#include "cli/input/text_file.hpp"
#include "cli/output/terminal.hpp"
#include "model/text.hpp"
#include "report/decision_text.hpp"

namespace shmcheck {
namespace {

constexpr Bytes largest_script = 4 * MiB;  // Slurm's own default limit

Result<void> read_library(Job& job, std::string_view text) {
  return parse_library(text).map([&](const NamedLibrary& named) {
    job.library = named.library;
    job.library_name = named.name;
  });
}

Result<void> read_script(Job& job, const std::string& path) {
  const auto script = read_text_file(path, largest_script).and_then([&](const std::string& text) {
    return parse_job_script(text, path);
  });
  if (!script) return tl::unexpected(script.error());
  for (const auto& warning : script->warnings) complain(warning);
  return apply_flags(job.flags, script->flags);
}

Result<void> read_gadget4(Job& job, const std::string& path) {
  const auto gadget = read_text_file(path, largest_script).and_then([&](const std::string& text) {
    return parse_gadget4(text, path);
  });
  if (!gadget) return tl::unexpected(gadget.error());
  job.gadget4 = *gadget;
  job.noncontiguous = true;
  job.flags.option.size = gadget->per_rank();
  job.flags.option.size_is_per_rank = true;
  job.flags.option.windows = 1;
  return {};
}

void read_site(Job& job, const SlurmConf& conf) {
  const auto& asked = job.flags.partition;
  for (const auto name : split(asked, ",")) {
    if (conf.partition(name)) continue;
    complain(fmt::format("{} has no partition {}; its defaults are not counted", conf.path(),
                         quoted_text(name)));
  }
  job.scheduling = read_scheduling(conf, asked);
  const auto site_lines = find_site_lines(conf);
  if (!site_lines.empty()) job.policy = site_lines.front().policy().value_or(SitePolicy{});
}

}  // namespace

Result<Job> read_job(const Arguments& arguments, const std::optional<SlurmConf>& conf) {
  Job job{.noncontiguous = arguments.noncontiguous};
  auto read = read_library(job, arguments.library);
  if (read && !arguments.script.empty()) read = read_script(job, arguments.script);
  if (read) read = apply_flags(job.flags, arguments.slurm_flags);
  if (read && !arguments.gadget4.empty()) read = read_gadget4(job, arguments.gadget4);
  if (!read) return tl::unexpected(read.error());
  if (conf) read_site(job, *conf);
  job.flags.option.check = true;
  job.flags.option.off = false;
  return job;
}

JobVerdict judge_job(const Job& job, const ClusterNode& node) {
  const Grant grant = book(job.flags.booking, job.scheduling, node);
  JobVerdict verdict{
      judge_from_afar({job.flags.option, grant.ranks, unless_zero(grant.memory)}, node, job.policy),
      grant};
  const Decision& plan = verdict.decision;
  if (!grant.has_cpus) {
    verdict.reason = fmt::format("the job books more than the node's {}",
                                 counted(node.cores.value_or(0) * node.threads_per_core, "CPU"));
  } else if (!grant.has_memory) {
    verdict.tightest = {Limit::free_memory, grant.memory, *node.memory};
    verdict.reason =
        fmt::format("the job books more than the node's {} of memory", format_size(*node.memory));
  } else if (!plan.store) {
    verdict.reason = shortage_text(verdict.request, plan, job.policy);
  } else {
    verdict.store = plan.store;
    if (plan.store == Store::disk && job.flags.option.store != StoreChoice::disk)
      verdict.reason = "in memory it " + offer_text(plan.in_memory, job.policy);
  }
  return verdict;
}

std::string store_text(const JobVerdict& verdict) {
  if (!verdict.store) return "no";
  const bool grown = verdict.store == Store::shm && verdict.grown;
  return std::string(store_name(*verdict.store)) + (grown ? ", grown" : "");
}

}  // namespace shmcheck
