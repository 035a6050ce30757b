// In srun, sbatch and salloc: forward the option, and keep the job off nodes that cannot hold it.
#include <unistd.h>

#include <cerrno>
#include <cstdlib>

#include "controller/bounded_call.hpp"
#include "controller/host_program.hpp"
#include "controller/queries.hpp"
#include "model/hostlist.hpp"
#include "model/text.hpp"
#include "node/files.hpp"
#include "plugin/hooks.hpp"
#include "plugin/option.hpp"
#include "plugin/relay.hpp"
#include "plugin/submission.hpp"
#include "report/decision_text.hpp"

namespace shmcheck {
namespace {

constexpr std::chrono::seconds patience(2);

bool is_inside_job() {
  return spank_context() == S_CTX_LOCAL && Environment(environ).find("SLURM_JOB_ID");
}

/// A job submitted from a job must not inherit that one's option or paths.
void forget_parent_job() {
  const Environment environment(environ);
  if (environment.find(job_option_variable) && environment.find("SLURM_JOB_ID")) {
    for (const char* name :
         {job_option_variable, "SLURM_SPANK__SLURM_SPANK_OPTION_shmcheck_shmcheck",
          "_SLURM_SPANK_OPTION_shmcheck_shmcheck"}) {
      unsetenv(name);
    }
  }
  unsetenv(layout_variable);
  for (const auto& change : variable_changes(Environment(environ), std::nullopt))
    unsetenv(change.name.c_str());
}

/// Open MPI 6's mpirun passes no layout on to its srun, but was itself started with one.
std::string known_layout(const Environment& own) {
  if (own.find(layout_variable) || own.find("SLURM_TASKS_PER_NODE")) return job_layout(own);
  const auto text = read_file(fmt::format("/proc/{}/environ", getppid())).value_or("");
  std::vector<const char*> entries;
  for (const auto entry : split(text, {"\0", 1})) entries.push_back(entry.data());
  entries.push_back(nullptr);
  const Environment parents(entries.data());
  return job_layout(parents["SLURM_JOB_ID"] == own["SLURM_JOB_ID"] ? parents : own);
}

[[noreturn]] void refuse_job(const Refusal& refusal, const Submission& job,
                             const SitePolicy& policy) {
  tell_user_error(refusal_text(refusal, policy, !job.memory && submitted_option("mem-per-cpu")));
  std::exit(EXIT_FAILURE);  // Slurm ignores an optional plugin's error
}

/// Slurm would refuse such a job too, but could not say why.
bool loses_last_node(const Submission& job, const std::string& before, const std::string& after) {
  const auto trial = read_trial(job);
  const auto has_nodes = [&](const std::string& excluded) {
    return try_without(*trial, excluded).has_nodes;
  };
  return trial &&
         !bounded_call(
              [&] { return std::string(!has_nodes(after) && has_nodes(before) ? "lost" : ""); },
              patience)
              .empty();
}

std::optional<std::string> job_option_text() {
  const auto set = Environment(environ).find(job_option_variable);
  return given_option() || !set ? given_option() : std::string(*set);
}

/// Slurm carries --exclude over from one component of a job to the next, the plugin's part too.
std::optional<std::pair<std::string, std::string>> last_exclusion;

void take_back_exclusion() {
  const auto last = std::exchange(last_exclusion, std::nullopt);
  if (last && submitted_option("exclude") == last->second)
    set_submitted_option("exclude", last->first);
}

void place(const Submission& job, const SitePolicy& policy) {
  if (const auto unfit = self_contradiction(job, policy)) refuse_job({*unfit}, job, policy);
  if (!needs_node_list(job, policy)) return;
  const Cluster cluster = load_cluster(patience);
  if (cluster.is_federated) return;  // its siblings know other nodes, and none of these
  const Placing placing = place_job(job, cluster.list, policy);
  if (placing.refusal) refuse_job(*placing.refusal, job, policy);
  if (placing.avoided.empty()) return;

  const auto avoided = fold_hosts(placing.avoided);
  const auto before = submitted_option("exclude").value_or("");
  const auto after = before.empty() ? avoided : fmt::format("{},{}", before, avoided);
  if (cluster.list.is_complete && loses_last_node(job, before, after))
    refuse_job({*placing.closest}, job, policy);
  last_exclusion.emplace(before, after);
  if (set_submitted_option("exclude", after) && job.option.verbose) {
    tell_user(fmt::format("added --exclude={}, which cannot hold {}", avoided,
                          windows_text(placing.closest->decision)));
  }
}

}  // namespace

void start_client(const Spank& /*spank*/) {
  if (!is_inside_job()) return forget_parent_job();
  const Environment environment(environ);
  if (parse_job_option(environment[job_option_variable]).value_or(JobOption{}).off) return;
  setenv(layout_variable, known_layout(environment).c_str(), 1);
  join_relay();
}

void submit(const Spank& spank) {
  if (spank_context() == S_CTX_LOCAL && submitted_option("task-prolog"))
    setenv(task_prolog_variable, "1", 1);
  if (is_inside_job() || submitted_option("jobid")) return;
  // A heterogeneous job comes here once for each component, and has the option of its first.
  static const std::optional<std::string> text = job_option_text();
  static bool is_first = true;
  if (text) {
    spank_job_control_setenv(spank.handle(), "SHMCHECK", text->c_str(), 1);
    setenv(job_option_variable, text->c_str(), 1);
  }
  const bool opens_relay =
      std::exchange(is_first, false) && program_invocation_short_name == std::string_view("salloc");
  if (!text && !opens_relay) return;
  const auto option = text ? parse_job_option(*text) : JobOption{};
  const auto policy = spank.active_policy();
  if (!option || option->off || !policy || policy->dry_run) return;
  if (opens_relay) open_relay(option->verbose);
  if (!option->check) return;
  try {
    if (const auto missing = missing_symbols(true); !missing.empty())
      throw Fault("this Slurm lacks " + join(missing, ", "));
    take_back_exclusion();
    if (const auto job = read_submission(*option); job && is_placed(*job, *policy))
      place(*job, *policy);
  } catch (const Fault& fault) {
    (option->verbose ? tell_user
                     : log_line)(fmt::format("the job is submitted as it is: {}", fault.what()));
  }
}

}  // namespace shmcheck
