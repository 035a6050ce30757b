// In a step's first task, as root. Only a task sees the job's real /dev/shm, so this is where the
// node is judged and room is made.
#include "plugin/task_judge.hpp"

#include "node/slurm_conf.hpp"
#include "plugin/hooks.hpp"
#include "plugin/rejection.hpp"
#include "report/decision_text.hpp"
#include "report/step_text.hpp"
#include "store/admission.hpp"
#include "store/job_directory.hpp"

namespace shmcheck {
namespace {

MemoryLimits limits_of(const StepCgroup& cgroup) {
  try {
    return read_memory_limits(cgroup);
  } catch (const Fault& fault) {
    log_line(fmt::format("{}: Slurm's grant stands in for the cgroup's limit: {}",
                         launch->step.id.label(), fault.what()));
    return {};
  }
}

/// Adds what slurmstepd could not see before the fork.
NodeState task_readings(const ShmMount& shm, const Disk& disk) {
  const StepFacts& step = launch->step;
  NodeState state = launch->readings;
  if (forecast != nullptr) state.session = forecast->session;
  const auto mounted = status_of(open_trusted_directory(shm.path()), ".");
  if (!mounted) throw_errno("find", shm.path(), "mount a tmpfs there");
  state.node.shm.writable = lets_write(*mounted, step.id.job.uid);
  if (mounted->st_dev == launch->node_device) {
    state.node.shm_owner = ShmOwner::node;
  } else if (state.node.shm_owner == ShmOwner::node) {
    state.node.shm_owner = ShmOwner::slurm_namespace;
  }
  if (mounted->st_dev != launch->readings.node.shm.device && !state.session.is_chosen) {
    state.session.usual = file_system_at("/tmp");
  }
  if (!disk.path().empty()) state.disk_directory = unique_directory_path(disk.path(), step.id.job);

  const bool decides = needs_decision(step, state.record, launch->policy);
  if (const auto cgroup = decides ? own_step_cgroup() : std::nullopt) {
    state.cgroup = cgroup->directory(cgroup->job);
    if (launch->confinement.may_undercut_grants) state.limits = limits_of(*cgroup);
  }
  return state;
}

void log_decision(const StepPlan& plan) {
  const StepId& id = launch->step.id;
  if (!plan.decision || id.kind == StepKind::external) return;
  log_line(fmt::format("{} uid={} node={} {} grow-to={}{}", id.label(), id.job.uid, id.node,
                       decision_fields(plan.request, plan.node, *plan.decision),
                       size_field(plan.shm_size > plan.node.shm.size ? plan.shm_size : 0),
                       launch->policy.dry_run ? " dry-run=yes" : ""));
}

Outcome carry_out(const Spank& spank) {
  const StepFacts& step = launch->step;
  const Ledger ledger = Ledger::create(log_line);
  const ShmMount shm;
  const bool has_use_for_disk =
      is_checked(step.option.value, launch->policy) || !launch->policy.scratch;
  const Disk disk = has_use_for_disk ? open_disk() : Disk();
  const StepPlan plan =
      admit({ledger, shm}, {step, launch->policy, task_readings(shm, disk), disk, read_tmp_disk});
  log_decision(plan);
  if (must_leave(spank, ledger, plan)) return {.rejects = true};

  std::vector<std::string> lines;
  for (const Notice notice : plan.notices)
    lines.push_back(notice_text(notice, step, plan, launch->policy));
  say(step, Tone::routine, lines);
  return {false, plan.record.has_value(), plan.settings, plan.node.shm_owner, plan.node.shm.device};
}

}  // namespace

Disk open_disk() {
  const StepId& id = launch->step.id;
  return {launch->policy, configured_tmp_fs(id.node), id.job};
}

std::optional<Bytes> read_tmp_disk() {
  if (launch->policy.scratch) return std::nullopt;  // TmpDisk says nothing about it
  return unless_zero(SlurmConf::find().value_or(SlurmConf()).tmp_disk(launch->step.id.node));
}

std::string unaided_text(const StepId& step, std::string_view why) {
  return fmt::format("{} runs unaided on {}: {}", step.label(), step.node, why);
}

Outcome judge(const Spank& spank) {
  try {
    return carry_out(spank);
  } catch (const std::exception& error) {
    const auto line = unaided_text(launch->step.id, error.what());
    log_fault(line.c_str());
    if (launch->step.option.value != JobOption{} && !launch->policy.dry_run)
      say(launch->step, Tone::routine, {line});
    return {};
  }
}

void judge_node(const Spank& spank) {
  if ((launch == nullptr && early_fault == nullptr) || spank.item<int>(S_TASK_ID) != 0) return;
  if (launch == nullptr) return tell_user(*early_fault);
  const Outcome outcome = judge(spank);
  launch->board->publish(outcome);
  if (outcome.rejects) end_step_everywhere(spank);
}

}  // namespace shmcheck
