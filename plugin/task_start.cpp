// In every task, as the user, just before it executes. In the usual case there is nothing to do.
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "model/text.hpp"
#include "node/topology.hpp"
#include "plugin/hooks.hpp"
#include "plugin/rejection.hpp"

namespace shmcheck {
namespace {

void report_bindings(const StepFacts& step, const Bindings& bindings) {
  const auto is_used = [&](unsigned cpu) {
    return cpu < bindings.cpus.size() && bindings.cpus[cpu];
  };
  const auto cores = std::ranges::count_if(
      read_topology(), [&](const auto& threads) { return std::ranges::any_of(threads, is_used); });
  say(step, Tone::routine,
      {fmt::format("{} on {} ({}){}", counted(step.tasks > 1 ? step.tasks : step.ranks, "rank"),
                   counted(static_cast<std::uint64_t>(cores), "core"),
                   counted(bindings.cpus.count(), "thread"),
                   bindings.overlap ? "; their bindings overlap" : "")});
}

}  // namespace

void start_task(const Spank& spank) {
  if (launch == nullptr) return;
  const StepFacts& step = launch->step;
  const Outcome& outcome = launch->board->await();
  // Returning an error would not do: Slurm ignores an optional plugin's.
  if (outcome.rejects) _exit(EXIT_FAILURE);

  auto settings = outcome.settings;
  // Tasks that Slurm does not bind can use more CPUs than the step was given.
  if (settings && settings->oversubscribed)
    settings->oversubscribed = step.tasks > own_cpus().count();
  if (forecast == nullptr || settings != forecast->settings) spank.set_variables(settings);
  if (!settings) return;
  if (step.option.value.verbose) {
    if (const auto bindings = launch->board->add_binding(step.tasks))
      report_bindings(step, *bindings);
  }
  if (step.id.kind == StepKind::batch && settings->checked &&
      spank.job_environment().find("SLURM_RESTART_COUNT")) {
    explain_restart();
  }
}

}  // namespace shmcheck
