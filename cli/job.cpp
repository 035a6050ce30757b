#include "cli/job.hpp"

#include "cli/input/job_script.hpp"
#include "cli/input/site.hpp"
#include "cli/input/text_file.hpp"
#include "cli/output/terminal.hpp"
#include "model/text.hpp"
#include "report/plan_text.hpp"

namespace shmcheck {
namespace {

constexpr Bytes largest_script = 4 * MiB;  // Slurm's own default limit

Result<void> read_library(Job& job, std::string_view text) {
  auto name = lower(text);
  const auto version_at = std::min(name.find_first_of("0123456789"), name.size());
  const auto version = std::string(trim(name.substr(version_at)));
  name.resize(version_at);
  std::erase_if(name, [](char c) { return c < 'a' || c > 'z'; });
  if (name.ends_with('v')) name.pop_back();
  const auto major = to_number(key_value(version, '.').key).value_or(0);
  if ((name == "openmpi" || name == "ompi") && major >= 3) {
    job.library = major >= 5 ? Library::openmpi_5 : Library::openmpi_3_4;
    job.library_name = fmt::format("openmpi-{}", major);
  } else if (name == "mpich" || name == "intelmpi" || name == "impi") {
    job.library_name = name == "mpich" ? "mpich" : "intel-mpi";
  } else if (!text.empty() && name != "any") {
    return refuse(
        "--library: {} is unknown; write openmpi-VERSION (3.0 or later), mpich, intel-mpi or any",
        quoted_text(text));
  }
  return {};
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

Verdict judge_job(const Job& job, const ClusterNode& node) {
  Verdict verdict{.grant = book(job.flags.booking, job.scheduling, node)};
  const Grant& grant = verdict.grant;
  verdict.request = {job.flags.option, grant.ranks, grant.memory};
  // The kernel's default for a tmpfs is half of RAM.
  Node idle = idle_node(node, node.memory > 0 ? node.memory / 2 : unlimited);
  if (job.policy.grow && (job.flags.option.private_shm || job.policy.private_shm)) {
    idle.shm_owner = ShmOwner::private_store;
  }
  const Plan& plan = verdict.plan = decide(verdict.request, idle, job.policy);
  const auto choice = job.flags.option.store;
  const bool by_disk = plan.store ? plan.store == Store::disk : choice != StoreChoice::memory;
  verdict.tightest = by_disk ? plan.on_disk : plan.in_memory;

  if (!grant.has_cpus) {
    verdict.reason =
        fmt::format("the job books more than the node's {}", counted(node.cpus(), "CPU"));
  } else if (!grant.has_memory) {
    verdict.tightest = {Limit::free_memory, grant.memory, node.memory};
    verdict.reason =
        fmt::format("the job books more than the node's {} of memory", format_size(node.memory));
  } else if (!plan.store) {
    verdict.reason = shortage_text(job.flags.option, plan);
  } else {
    verdict.store = plan.store;
    verdict.certain = !by_disk || node.tmp_disk > 0;
    if (by_disk && choice != StoreChoice::disk)
      verdict.reason = "in memory it " + offer_text(plan.in_memory);
  }
  return verdict;
}

std::string store_text(const Verdict& verdict) {
  if (!verdict.store) return "no";
  const bool grown = verdict.store == Store::shm && verdict.plan.grow_to > 0;
  return std::string(store_name(*verdict.store)) + (grown ? ", grown" : "");
}

}  // namespace shmcheck
