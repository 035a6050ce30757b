// In slurmstepd as each task exits: the last moment at which a line reaches the job's output.
#include "plugin/task_end.hpp"

#include <sys/wait.h>

#include <csignal>
#include <thread>

#include "controller/job_control.hpp"
#include "model/layout.hpp"
#include "node/memory.hpp"
#include "plugin/hooks.hpp"
#include "plugin/relay.hpp"
#include "plugin/sampler.hpp"
#include "plugin/task_judge.hpp"
#include "report/step_text.hpp"
#include "store/tidy.hpp"

namespace shmcheck {
namespace {

using namespace std::chrono_literals;

/// Directly, or as a shell or mpirun reports it.
bool died_of(int status, int signal) {
  return WIFSIGNALED(status) ? WTERMSIG(status) == signal : WEXITSTATUS(status) == 128 + signal;
}

/// The job as a new one like it would meet this node, for its advice.
Case describe_case(const JobRecord& record, const Usage& usage) {
  NodeState state = launch->readings;
  state.record = record;
  state.totals = {};
  state.node.shm.size = state.node.shm.free = record.site_size.value_or(state.node.shm.size);
  state.node.free_memory = state.node.total_memory;
  state.node.disk = open_disk().read();
  state.node.disk.free = state.node.disk.size;
  state.node.tmp_disk = read_tmp_disk();
  const StepPlan plan = plan_step(launch->step, state, launch->policy);
  return {.request = plan.request, .node = plan.node, .policy = launch->policy, .usage = usage};
}

void note_use(const Review& done, const Usage& usage, bool is_over,
              const std::vector<std::string>& lines) {
  update_note(launch->step.id.job.number, [&](JobNote& note) {
    const bool has_died = !done.remarks.empty() && done.record.death_explained;
    if (has_died) note.why = lines.front();
    if (has_died || !note.event) {
      note.event = has_died ? Event::killed : Event::ran;
      note.node = launch->step.id.node;
    }
    note.store = done.record.store;
    note.used = is_over ? std::nullopt : usage.now;
    note.peak = std::max(done.record.peak, usage.peak);
    if (usage.mapped) note.on_disk = unless_zero(usage.mapped->on_disk);
  });
}

bool tmp_is_full() {
  const FileSystem tmp = file_system_at(configured_tmp_fs(launch->step.id.node));
  return tmp.is_local() && (is_full(tmp) || tmp.free_inodes < session_inodes);
}

TaskEnd describe_failure(const Spank& spank, const Settings& settings, TaskEnd end) {
  const auto segments = read_segments();
  end.store_can_fill = is_full(file_system_at(shm_path)) || launch->store_can_fill(settings);
  end.segments_are_exhausted = segments && segments->count >= segments->most;
  end.tmp_is_full = spank.job_environment().find("SLURM_PMIX_MAPPING_SERV") && tmp_is_full();
  return end;
}

/// salloc shows the line if mpirun's exit status calls for it.
void offer_bus_error_line(const Usage& usage, const Settings& settings) {
  const auto record = launch->store_can_fill(settings) ? own_record() : std::nullopt;
  if (!record || !would_explain_bus_error(*record, usage)) return;
  tell_user(fmt::format(
      "{}{}: {}", bus_error_mark, launch->step.id.node,
      remark_text(Remark::store_filled, launch->step, *record, describe_case(*record, usage))));
}

void warn_of_removal() {
  const auto record = own_record();
  if (!record) return;
  const Ledger ledger = Ledger::create(log_line);
  const ShmMount shm;
  if (const auto warning = removal_warning_for({ledger, shm}, *record, launch->policy, in(500ms))) {
    say(launch->step, Tone::routine, {*warning});
  }
}

}  // namespace

std::optional<JobRecord> own_record() {
  const StepId& id = launch->step.id;
  return Ledger::create(log_line).slot(id.job.number, id.node).record;
}

void review(const Usage& usage, const std::optional<TaskEnd>& end, std::chrono::seconds age) {
  const StepFacts& step = launch->step;
  const Ledger ledger = Ledger::create(log_line);
  Slot slot = ledger.slot(step.id.job.number, step.id.node);
  const auto has_news = [&] {
    return slot.record && review_step(step, *slot.record, usage, end, age).record != slot.record;
  };
  if (!has_news()) return;
  std::optional<Review> done;
  {
    // Through the record, so that a script does not repeat what its step has said.
    const Lock held = ledger.lock();
    slot = ledger.reread(slot);
    if (!has_news()) return;
    done = review_step(step, *slot.record, usage, end, age);
    ledger.save(slot.file, done->record);
  }
  std::vector<std::string> lines;
  for (const Remark remark : done->remarks) {
    lines.push_back(remark_text(remark, step, done->record, describe_case(done->record, usage)));
  }
  say(step, done->record.death_explained ? Tone::urgent : Tone::routine, lines);
  if (done->notes_job) note_use(*done, usage, end && end->is_last, lines);
}

void end_task(const Spank& spank) {
  static std::uint32_t ended_tasks = 0;
  static TaskEnd seen;
  if (launch == nullptr) return;
  const StepFacts& step = launch->step;
  const Outcome& outcome = launch->board->current();
  if (!outcome.is_recorded) return;

  const int status = spank.item<int>(S_TASK_EXIT_STATUS);
  const TaskEnd before = seen;
  seen.is_last = ++ended_tasks == step.tasks;
  seen.any_failed |= status != 0;
  seen.bus_error |= died_of(status, SIGBUS);
  // The first to go is the last chance to see the windows, and the last has the final word.
  if (ended_tasks > 1 && !seen.is_last && seen.any_failed == before.any_failed &&
      seen.bus_error == before.bus_error)
    return;
  const Usage usage = sample_now();
  if (!seen.is_last && !seen.any_failed) return;
  review(
      usage,
      seen.any_failed && outcome.settings ? describe_failure(spank, *outcome.settings, seen) : seen,
      0s);
  if (!seen.is_last || !outcome.settings) return;

  if (step.ends_job && outcome.shm_owner == ShmOwner::node) warn_of_removal();
  if (step.id.kind == StepKind::daemons && !step.is_muted)
    offer_bus_error_line(usage, *outcome.settings);
  // mpirun ends before its daemons have reported, and the job's output closes with the script.
  if (step.id.kind == StepKind::batch && (step.option.value.verbose || seen.any_failed) &&
      parse_count(spank.job_environment()["SLURM_JOB_NUM_NODES"], 2, UINT32_MAX)) {
    std::this_thread::sleep_for(500ms);
  }
}

void explain_failed_launch() {
  StepFacts step = launch->step;
  if (step.id.kind != StepKind::tasks || forecast != nullptr || launch->policy.dry_run ||
      !tmp_is_full())
    return;
  step.is_muted = true;  // its output was never opened
  say(step, Tone::routine, {remark_text(Remark::tmp_full, step, {}, {})});
  std::this_thread::sleep_for(300ms);  // srun ends as soon as it hears of the failure
}

}  // namespace shmcheck
