// In every task, as the user, just before it executes. In the usual case there is nothing to do.
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "model/text.hpp"
#include "node/topology.hpp"
#include "plugin/hooks.hpp"
#include "plugin/rejection.hpp"
#include "plugin/step.hpp"

namespace shmcheck {
namespace {

void report_bindings(const Step& step, const Bindings& bindings) {
  const auto is_used = [&](unsigned cpu) {
    return cpu < bindings.cpus.size() && bindings.cpus[cpu];
  };
  const auto cores = std::ranges::count_if(
      read_topology(), [&](const auto& threads) { return std::ranges::any_of(threads, is_used); });
  tell_user(fmt::format("{}: {} on {} ({}){}", step.node,
                        counted(step.tasks > 1 ? step.tasks : step.request.ranks, "rank"),
                        counted(static_cast<std::uint64_t>(cores), "core"),
                        counted(bindings.cpus.count(), "thread"),
                        bindings.overlap ? "; their bindings overlap" : ""));
}

}  // namespace

void start_task(const Spank& spank) {
  if (current_step == nullptr) return;
  const Step& step = *current_step;
  const Outcome& outcome = step.board->await();
  // Returning an error would not do: Slurm ignores an optional plugin's.
  if (outcome.verdict == Outcome::Verdict::rejected) _exit(EXIT_FAILURE);
  if (outcome.verdict == Outcome::Verdict::unaided) return spank.set_variables(nullptr);

  // Tasks that Slurm does not bind can use more CPUs than the step was given.
  const bool oversubscribed = step.tasks_outnumber_cpus && step.tasks > own_cpus().count();
  if (outcome != step.expected || oversubscribed != step.settings.oversubscribed) {
    auto settings = step.settings_for(outcome);
    settings.oversubscribed = oversubscribed;
    spank.set_variables(&settings);
  }
  if (step.request.option.verbose) {
    if (const auto bindings = step.board->add_binding(step.tasks)) report_bindings(step, *bindings);
  }
  if (step.is_batch && is_checked(step.request.option, step.policy) &&
      spank.job_environment().find("SLURM_RESTART_COUNT")) {
    explain_restart(step);
  }
}

}  // namespace shmcheck
