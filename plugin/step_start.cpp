// In slurmstepd before the fork: all that can be done once for every task.
#include "model/layout.hpp"
#include "model/text.hpp"
#include "node/memory.hpp"
#include "node/processes.hpp"
#include "plugin/hooks.hpp"
#include "plugin/option.hpp"
#include "plugin/sampler.hpp"
#include "plugin/step_reading.hpp"
#include "plugin/task_judge.hpp"
#include "store/job_directory.hpp"
#include "store/private_store.hpp"
#include "store/release.hpp"

namespace shmcheck {
namespace {

/// The job's record, once any that an earlier run left behind is out of the way.
Slot current_slot(const Host& host, const StepId& id) {
  Slot slot = host.ledger.slot(id.job.number, id.node);
  if (!slot.record || !is_stale(*slot.record, id, is_alive(slot.record->stepd))) return slot;
  retire_job(host, slot, std::nullopt);
  return host.ledger.slot(id.job.number, id.node);
}

/// The extern step could not know that the job wants to be left alone.
void give_back_provisional_room(const Host& host, const Slot& slot, const StepOption& option) {
  if (!slot.record || slot.record->store || option.is_own) return;
  retire_job(host, slot, std::nullopt);
  settle_shm(host, Growth::none, false);
}

NodeState take_readings(const Host& host, const Launch& started, const Slot& slot) {
  const Memory memory = read_memory();
  NodeState state{.node = {.page_size = memory.page_size,
                           .total_memory = memory.total,
                           .free_memory = memory.available,
                           .shm = host.shm.read()},
                  .totals = host.totals(),
                  .record = slot.record,
                  .limits_are_enforced = started.confinement.constrains_memory &&
                                         started.slurm.confines_tasks && started.step.job_memory,
                  .job_directory = job_directory_path(host.shm.path(), started.step.id.job)};
  if (started.step.option.value.huge) state.has_huge_pages = tmpfs_can_use_huge_pages();
  return state;
}

/// None where the step is not the plugin's business.
std::optional<Launch> prepare(const Spank& spank, const SitePolicy& policy, bool& is_counted_on) {
  Launch started{.policy = policy, .slurm = slurm_settings()};
  const StepId id = read_step_id(spank, started.slurm.cluster);
  const auto script = read_script(spank, id);
  OptionSources sources = read_option_sources(spank, script);
  is_counted_on = (sources.given || sources.job || sources.directive) && !policy.dry_run;

  const Ledger ledger = Ledger::create(log_line);
  const ShmMount shm;
  const Host host{ledger, shm};
  const Slot slot = current_slot(host, id);
  if (slot.record && !slot.record->option.empty()) sources.recorded = slot.record->option;
  const auto option = resolve_option(sources, id.kind);
  if (!option) throw Fault(option.error());
  if (option->value.off) {
    give_back_provisional_room(host, slot, *option);
    return std::nullopt;
  }
  // The job's steps read it from there, as they do one that a client gave.
  if (sources.directive)
    spank_setenv(spank.handle(), job_option_variable, sources.directive->c_str(), 1);

  started.step = read_step_facts(spank, id, *option, slot.record, policy);
  started.confinement = read_confinement();
  started.node_device = host.node_device();
  const bool is_private = gets_private_shm(started.step, slot.record, policy);
  const bool is_slurms =
      (is_private || id.kind == StepKind::external) &&
      (shm.read().device != started.node_device || slurm_has_namespace(id.job.number));
  if (id.kind == StepKind::external && (is_slurms || policy.dry_run)) return std::nullopt;
  if (is_private && !is_slurms) enter_private_store(host, first_record(id));
  started.readings = take_readings(host, started, slot);
  started.readings.node.shm_owner = is_private ? ShmOwner::private_store : ShmOwner::node;
  started.readings.session.mentions = read_mentions(spank, script);
  started.board = &Board::create();
  return started;
}

}  // namespace

void prepare_step(const Spank& spank) {
  if (is_disabled()) return;
  const auto policy = spank.site_policy();
  if (!policy) throw Fault(policy.error() + ". The plugin is off until plugstack.conf is fixed");
  if (!policy->covers(spank.job_environment()["SLURM_JOB_PARTITION"])) return;
  if (const auto missing = missing_symbols(false); !missing.empty()) {
    log_line(fmt::format(
        "this Slurm lacks {}, so the plugin does less; see whether a newer shmcheck supports it",
        join(missing, ", ")));
  }
  bool is_counted_on = false;
  try {
    auto started = prepare(spank, *policy, is_counted_on);
    if (!started) return;
    launch = new Launch(std::move(*started));
  } catch (const Fault& fault) {
    auto line = unaided_text(read_step_id(spank, ""), fault.what());
    log_fault(line.c_str());
    if (is_counted_on) early_fault = new std::string(std::move(line));
    return;
  }
  // The extern step has no task to decide for it.
  if (launch->step.id.kind == StepKind::external) launch->board->publish(judge(spank));
  start_sampler();
}

void set_forecast_variables(const Spank& spank) {
  if (launch == nullptr) return spank.set_variables(std::nullopt);
  NodeState state = launch->readings;
  state.session = read_session_place(spank, state.session.mentions);
  StepPlan plan = plan_step(launch->step, state, launch->policy);
  // In a namespace of Slurm's, the tasks may find another /tmp than this.
  if (plan.rests_on_session_hazards() || launch->slurm.has_extern_step) {
    state.session.hazards = read_session_hazards(spank, launch->slurm.task_prolog);
    plan = plan_step(launch->step, state, launch->policy);
  }
  forecast = new Forecast{state.session, plan.settings};
  spank.set_variables(plan.settings);
  if (launch->step.id.kind == StepKind::batch && !launch->policy.dry_run) {
    spank_setenv(spank.handle(), layout_variable, job_layout(spank.job_environment()).c_str(), 1);
  }
}

}  // namespace shmcheck
