#include "plugin/step_reading.hpp"

#include <unistd.h>

#include "controller/slurm_api.hpp"
#include "model/decision.hpp"
#include "model/hostlist.hpp"
#include "model/layout.hpp"
#include "model/text.hpp"
#include "node/clock.hpp"
#include "node/file_system.hpp"
#include "node/logind.hpp"
#include "node/topology.hpp"
#include "plugin/option.hpp"
#include "plugin/relay.hpp"

namespace shmcheck {
namespace {

constexpr std::size_t longest_script = 256 * KiB;

StepKind kind_of(const Spank& spank, std::uint32_t number) {
  if (number == SLURM_BATCH_SCRIPT) return StepKind::batch;
  if (number == SLURM_EXTERN_CONT) return StepKind::external;
  if (number == SLURM_INTERACTIVE_STEP) return StepKind::interactive;
  const auto command = spank.arguments();
  return !command.empty() && is_muted_daemon(command[0]) ? StepKind::daemons : StepKind::tasks;
}

std::string job_name(const Spank& spank, std::uint32_t number) {
  const auto array = spank.item<std::uint32_t>(S_JOB_ARRAY_ID);
  const auto task = spank.item<std::uint32_t>(S_JOB_ARRAY_TASK_ID);
  return array != 0 && array < NO_VAL && task < NO_VAL ? fmt::format("{}_{}", array, task)
                                                       : std::to_string(number);
}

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

std::optional<Bytes> memory_item(const Spank& spank, spank_item_t which) {
  return unless_zero(std::min(times(spank.item<std::uint64_t>(which), MiB), largest_size));
}

/// Slurm makes a TMPDIR that does not exist yet, and takes /tmp in place of one that it cannot use.
std::optional<FileSystem> chosen_place(const std::string& path) {
  FileSystem found = file_system_at(path);
  if (found.kind == FileSystemKind::missing) {
    found = file_system_at(path.substr(0, path.rfind('/', path.find_last_not_of('/')) + 1));
  }
  return found.kind != FileSystemKind::missing && found.writable ? std::optional(found)
                                                                 : std::nullopt;
}

}  // namespace

StepId read_step_id(const Spank& spank, const std::string& cluster) {
  const JobId job{spank.item<std::uint32_t>(S_JOB_ID), spank.item<uid_t>(S_JOB_UID)};
  const auto number = spank.item<std::uint32_t>(S_JOB_STEPID);
  return {.job = job,
          .kind = kind_of(spank, number),
          .number = number,
          .node = node_name(),
          .cluster = cluster,
          .job_name = job_name(spank, job.number),
          .stepd = static_cast<std::uint32_t>(getpid()),
          .started = file_clock_now()};
}

std::string read_script(const Spank& spank, const StepId& id) {
  const auto command = spank.arguments();
  if (id.kind != StepKind::batch || command.empty()) return "";
  return read_start(command[0], id.job.uid, longest_script);
}

OptionSources read_option_sources(const Spank& spank, std::string_view script) {
  const auto job_option = spank.job_environment().find(job_option_variable);
  OptionSources sources{.given = given_option()};
  if (job_option) sources.job = *job_option;
  if (!sources.given && !sources.job) sources.directive = option_directive(script);
  return sources;
}

StepFacts read_step_facts(const Spank& spank, const StepId& id, const StepOption& option,
                          const std::optional<JobRecord>& record, const SitePolicy& policy) {
  const auto environment = spank.job_environment();
  const auto layout = id.kind == StepKind::batch ? job_layout(environment)
                                                 : std::string(environment[layout_variable]);
  const auto share = share_in_layout(layout, id.node);
  const auto tasks = std::max(spank.item<std::uint32_t>(S_JOB_LOCAL_TASK_COUNT), 1U);
  const auto cpus = spank.item<std::uint16_t>(S_JOB_NCPUS);
  StepFacts step{
      .id = id,
      .option = option,
      .gid = spank.item<gid_t>(S_JOB_GID),
      .tasks = tasks,
      .ranks = tasks,
      .node_index = share ? share->node_index : spank.item<std::uint32_t>(S_JOB_NODEID),
      // Only an srun that makes its own job leaves no layout.
      .ends_job = id.kind == StepKind::batch || id.kind == StepKind::interactive ||
                  (layout.empty() && id.number == 0),
      .is_muted = id.kind == StepKind::daemons && !environment.find(relayed_variable),
      .tasks_outnumber_cpus = tasks > 1 && (tasks > cpus || tasks > sysconf(_SC_NPROCESSORS_ONLN)),
      .memory_is_per_cpu = environment.find("SLURM_MEM_PER_CPU").has_value(),
      .job_memory = memory_item(spank, S_JOB_ALLOC_MEM),
      .step_memory = memory_item(spank, S_STEP_ALLOC_MEM)};
  // A batch script and mpirun's daemons are one task each, but start all the job's ranks.
  if (id.kind == StepKind::external) step.ranks = std::max<std::uint32_t>(cpus, 1);
  if (option.is_own || layout.empty()) return step;
  if (share) {
    step.ranks = std::max(tasks, share->ranks);
  } else if (tasks == 1 && is_checked(option.value, policy) &&
             needs_decision(step, record, policy)) {
    step.ranks =
        ranks_from_allocation(spank, environment);  // only a new check is worth loading hwloc
  }
  return step;
}

Mentions read_mentions(const Spank& spank, std::string_view script) {
  Mentions mentions = find_mentions(script);
  for (const char* word : spank.arguments()) mentions = mentions | find_mentions(word);
  return mentions;
}

SessionPlace read_session_place(const Spank& spank, Mentions mentions) {
  const auto environment = spank.job_environment();
  const std::string path(usual_session_path(environment));
  const auto chosen = path != "/tmp" && path != "/tmp/" ? chosen_place(path) : std::nullopt;
  mentions.parameter |= user_places_session(environment);
  return {chosen ? *chosen : file_system_at("/tmp"), chosen.has_value(), mentions};
}

SessionHazards read_session_hazards(const Spank& spank,
                                    const std::optional<std::string>& task_prolog) {
  const auto environment = spank.job_environment();
  const auto text_of = [](const std::string& path) {
    const Fd file(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
    return read_all(file, longest_script).value_or("");
  };
  SessionHazards hazards{.task_prolog = task_prolog || environment.find(task_prolog_variable),
                         .remove_ipc = logind_removes_ipc()};
  if (task_prolog) hazards.mentions = find_mentions(text_of(*task_prolog));
  for (const auto file : parameter_files()) {
    const auto path = file.starts_with('~')
                          ? fmt::format("{}{}", environment["HOME"], file.substr(1))
                          : std::string(file);
    hazards.mentions = hazards.mentions | find_parameters(text_of(path));
  }
  return hazards;
}

}  // namespace shmcheck
