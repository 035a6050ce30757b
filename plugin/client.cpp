// In srun, sbatch and salloc: forward the option, and refuse what can never run.
#include <unistd.h>

#include <cstdlib>

#include "controller/host_program.hpp"
#include "model/layout.hpp"
#include "model/text.hpp"
#include "plugin/hooks.hpp"
#include "plugin/option.hpp"
#include "report/plan_text.hpp"

namespace shmcheck {
namespace {

bool makes_a_job() {
  return spank_context() == S_CTX_ALLOCATOR || !Environment(environ).find("SLURM_JOB_ID");
}

/// A job submitted from a job must not inherit that one's option or paths.
void forget_parent_job() {
  if (Environment(environ).find(job_option_variable)) {
    for (const char* name : {job_option_variable, "SLURM_SPANK_SHMCHECK_TMP_DISK",
                             "SLURM_SPANK__SLURM_SPANK_OPTION_shmcheck_shmcheck",
                             "_SLURM_SPANK_OPTION_shmcheck_shmcheck"}) {
      unsetenv(name);
    }
  }
  unsetenv(layout_variable);
  for (const auto& change : variable_changes(Environment(environ), nullptr)) {
    unsetenv(change.name.c_str());
  }
}

/// The fewest ranks that the job's fullest node can get.
std::uint32_t least_ranks() {
  const auto count = [](std::string_view text) {
    return parse_count(text, 1, UINT32_MAX).value_or(0);
  };
  const auto nodes_text = submitted_option("nodes");
  const Bytes nodes = count(std::string_view(nodes_text).substr(nodes_text.rfind('-') + 1));
  const Bytes tasks = count(submitted_option("ntasks"));
  const Bytes ranks = tasks == 0  ? count(submitted_option("ntasks-per-node"))
                      : nodes > 0 ? divide_up(tasks, nodes)
                                  : 1;
  return static_cast<std::uint32_t>(std::clamp<Bytes>(ranks, 1, most_ranks));
}

bool surely_applies(const SitePolicy& policy) {
  if (policy.dry_run) return false;
  const auto asked = submitted_option("partition");
  const auto partitions = split(asked, ",");
  if (partitions.empty()) return policy.partitions.empty();
  return std::ranges::all_of(partitions, [&](auto name) { return policy.covers(name); });
}

/// Judges the request alone, on a node without limits. Only --mem counts, since what
/// --mem-per-cpu comes to depends on the node.
void judge_request(const Spank& spank, const JobOption& option, const SitePolicy& policy) {
  const Request request{option, least_ranks(), parse_size(submitted_option("mem")).value_or(0)};
  const Plan plan = decide(request, idle_node({}, unlimited), policy);
  if (!plan.store) {
    tell_user_error(fmt::format("no node can hold this job: {}. To run, {}.",
                                shortage_text(option, plan), cure_text(option, plan)));
    std::exit(EXIT_FAILURE);  // Slurm ignores an optional plugin's error
  }
  if (plan.store == Store::disk) {
    const auto needed = std::to_string(divide_up(plan.footprint.window_space(), MiB));
    spank_job_control_setenv(spank.handle(), "SHMCHECK_TMP_DISK", needed.c_str(), 1);
  }
}

}  // namespace

void start_client(const Spank& /*spank*/) {
  if (makes_a_job()) return forget_parent_job();
  const Environment environment(environ);
  if (parse_job_option(environment[job_option_variable]).value_or(JobOption{}).off) return;
  setenv(layout_variable, job_layout(environment).c_str(), 1);
}

void submit(const Spank& spank) {
  if (!makes_a_job()) return;
  // It may hold a parent job's number, or an earlier component's.
  spank_job_control_unsetenv(spank.handle(), "SHMCHECK_TMP_DISK");
  const auto& text = given_option();
  if (!text) return;
  spank_job_control_setenv(spank.handle(), "SHMCHECK", text->c_str(), 1);
  setenv(job_option_variable, text->c_str(), 1);

  const auto option = parse_job_option(*text);
  const auto policy = spank.site_policy();
  if (option && option->size && !option->off && policy && surely_applies(*policy)) {
    judge_request(spank, *option, *policy);
  }
}

}  // namespace shmcheck
