// In slurmstepd as each task exits: the last moment at which a line reaches the job's output.
#include <sys/wait.h>

#include <csignal>

#include "node/cgroup.hpp"
#include "node/file_system.hpp"
#include "node/oom_log.hpp"
#include "plugin/hooks.hpp"
#include "plugin/step.hpp"
#include "report/outcome_text.hpp"
#include "store/ledger.hpp"

namespace shmcheck {
namespace {

/// Directly, or as a shell or mpirun reports it.
bool died_of(int status, int signal) {
  return WIFSIGNALED(status) ? WTERMSIG(status) == signal : WEXITSTATUS(status) == 128 + signal;
}

/// A grown /dev/shm is larger than the job's memory, so under a memory limit it fills only if
/// something else fills it.
bool store_may_have_filled(const Step& step, const Outcome& outcome) {
  return outcome.store == Store::disk || !step.policy.grow || step.request.memory == 0 ||
         file_system_at(shm_path).free < MiB || read_memory_limits().job > step.request.memory;
}

std::optional<std::string> find_memory_kill(const Step& step) {
  const auto cgroup = own_step_cgroup();
  if (!cgroup) return std::nullopt;
  for (const auto& kill : OomLog(cgroup->step, step.started).kills()) {
    if (kill.shared > kill.anonymous) return memory_kill_text(kill.shared, step.request.memory);
  }
  return std::nullopt;
}

/// Through the job's record, so that a script does not repeat what its step has said.
void tell_once(const Step& step, const std::string& line, auto&& is_news) {
  bool news = false;
  Ledger::create(log_line).update(step.job.number,
                                  [&](JobRecord& record) { news = is_news(record); });
  if (news) tell_user(fmt::format("{}: {}", step.node, line));
}

void report_peak(const Step& step, Bytes peak) {
  tell_once(step, peak_text(peak), [&](JobRecord& record) {
    return !std::exchange(record.peak_reported, true) || peak > 0;
  });
}

}  // namespace

void end_task(const Spank& spank) {
  if (current_step == nullptr) return;
  Step& step = *current_step;
  const Outcome& outcome = step.board->current();
  if (outcome.verdict != Outcome::Verdict::admitted) return;
  const bool is_last = ++step.ended_tasks == step.tasks;
  if (is_last && step.sampler) report_peak(step, step.sampler->peak());

  const int status = spank.item<int>(S_TASK_EXIT_STATUS);
  const bool is_first_failure = status != 0 && !std::exchange(step.any_task_failed, true);
  if (!step.any_task_failed || step.death_explained) return;
  std::optional<std::string> cause;
  if (died_of(status, SIGBUS) && store_may_have_filled(step, outcome)) {
    cause = bus_error_text(outcome.store, outcome.usable);
  } else if (is_first_failure || is_last) {  // the kernel's log is too long to read for each task
    cause = find_memory_kill(step);
  }
  if (cause) {
    step.death_explained = true;
    tell_once(step, *cause,
              [](JobRecord& record) { return !std::exchange(record.death_explained, true); });
  }
}

}  // namespace shmcheck
