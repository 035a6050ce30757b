#include "plugin/step.hpp"

#include <unistd.h>

#include "controller/host_program.hpp"
#include "controller/slurm_api.hpp"
#include "model/hostlist.hpp"
#include "model/layout.hpp"
#include "model/text.hpp"
#include "node/topology.hpp"
#include "plugin/option.hpp"
#include "store/ledger.hpp"

namespace shmcheck {
namespace {

/// For a job whose variables do not give the layout.
std::uint32_t ranks_from_allocation(const Spank& spank, const Environment& environment) {
  // A list of cores, "0-3,8", is what stands in a host list's brackets.
  const auto cores = expand_hosts(fmt::format("[{}]", spank.item<char*>(S_JOB_ALLOC_CORES)));
  const auto asked = parse_count(environment["SLURM_THREADS_PER_CORE"], 1, most_ranks);
  const auto threads = asked ? *asked : read_topology().at(0).size();
  return ranks_from_cpus(
      cores ? static_cast<std::uint32_t>(cores->size()) : 1, static_cast<std::uint32_t>(threads),
      parse_count(environment["SLURM_CPUS_PER_TASK"], 1, most_ranks).value_or(1));
}

bool outnumber_cpus(const Spank& spank, std::uint32_t tasks) {
  return tasks > 1 &&
         (tasks > spank.item<std::uint16_t>(S_JOB_NCPUS) || tasks > sysconf(_SC_NPROCESSORS_ONLN));
}

Bytes memory_item(const Spank& spank, spank_item_t which) {
  return std::min(times(spank.item<std::uint64_t>(which), MiB), largest_size);
}

}  // namespace

Step* current_step = nullptr;

std::optional<Step> read_step(const Spank& spank) {
  Step step;
  step.number = spank.item<std::uint32_t>(S_JOB_STEPID);
  if (step.number == SLURM_EXTERN_CONT || is_disabled()) return std::nullopt;
  const auto policy = spank.site_policy();
  if (!policy) throw Fault(policy.error() + ". The plugin is off until plugstack.conf is fixed");
  const auto environment = spank.job_environment();
  if (!policy->covers(environment["SLURM_JOB_PARTITION"])) return std::nullopt;

  const auto job_option = environment.find(job_option_variable);
  step.is_batch = step.number == SLURM_BATCH_SCRIPT;
  step.has_own_option = given_option() && given_option() != job_option && !step.is_batch;
  if (given_option() || job_option) {
    const auto option = parse_job_option(given_option() ? *given_option() : *job_option);
    if (!option) throw Fault(option.error());
    if (option->off) return std::nullopt;
    step.request.option = *option;
  }

  step.policy = *policy;
  step.job = {spank.item<std::uint32_t>(S_JOB_ID), spank.item<uid_t>(S_JOB_UID)};
  step.gid = spank.item<gid_t>(S_JOB_GID);
  step.node = node_name();
  step.stepd = getpid();
  step.started = std::chrono::duration_cast<std::chrono::microseconds>(
      std::chrono::steady_clock::now().time_since_epoch());
  step.tasks = spank.item<std::uint32_t>(S_JOB_LOCAL_TASK_COUNT);
  step.tasks_outnumber_cpus = outnumber_cpus(spank, step.tasks);
  step.request.memory = memory_item(spank, S_JOB_ALLOC_MEM);
  if (const Bytes granted = memory_item(spank, S_STEP_ALLOC_MEM); granted > 0)
    step.step_memory = granted;
  return step;
}

std::uint32_t count_ranks(const Spank& spank, const Step& step) {
  const auto environment = spank.job_environment();
  const auto layout =
      step.is_batch ? job_layout(environment) : std::string(environment[layout_variable]);
  if (step.has_own_option || layout.empty()) return step.tasks;
  if (const auto ranks = ranks_in_layout(layout, step.node)) return std::max(step.tasks, *ranks);
  // Only a new check is worth loading hwloc for.
  const bool may_start_ranks =
      step.tasks == 1 && is_checked(step.request.option, step.policy) && step.needs_decision();
  return may_start_ranks ? ranks_from_allocation(spank, environment) : step.tasks;
}

std::string Step::label() const {
  return fmt::format("job={} step={}", job.number, is_batch ? "batch" : std::to_string(number));
}

std::string Step::tmp_fs() const { return real_path(configured_tmp_fs(node)); }

bool Step::needs_decision() const {
  if (!record || record->grant != request.memory) return true;
  return is_checked(request.option, policy) &&
         (!record->checked || (has_own_option && request.option.size));
}

Outcome Step::outcome_of(const JobRecord& held, const std::string& directory) const {
  const bool on_disk = held.store == Store::disk;
  Outcome outcome{.verdict = Outcome::Verdict::admitted,
                  .store = held.store,
                  .usable = on_disk ? held.usable : std::min(held.usable, step_memory)};
  outcome.set_directory(directory);
  // A path that is missing, as in a container's own /dev/shm, aborts Open MPI 5. So a job that only
  // enforce=all checks gets none, unless grow=no could send it to disk on some node.
  const bool needs_path = held.checked && (request.option.check || !policy.grow || on_disk);
  // An unchecked first step may have put the directory on disk, for the session alone.
  outcome.windows_in_directory =
      needs_path && outcome.directory[0] != '\0' && on_disk != held.disk_directory.empty();
  return outcome;
}

StepSettings Step::settings_for(const Outcome& outcome) const {
  StepSettings adjusted = settings;
  adjusted.store = outcome.store;
  adjusted.usable = outcome.usable;
  adjusted.directory = outcome.directory.data();
  adjusted.windows_in_directory = outcome.windows_in_directory;
  return adjusted;
}

}  // namespace shmcheck
