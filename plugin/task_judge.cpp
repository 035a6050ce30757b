// In a step's first task, as root. Only a task sees the job's real /dev/shm, so this is where the
// node is judged and room is made.
#include "node/cgroup.hpp"
#include "node/file_system.hpp"
#include "node/slurm_conf.hpp"
#include "plugin/hooks.hpp"
#include "plugin/rejection.hpp"
#include "plugin/step.hpp"
#include "report/plan_text.hpp"
#include "store/admission.hpp"
#include "store/job_directory.hpp"
#include "store/shm_mount.hpp"

namespace shmcheck {
namespace {

ShmOwner find_shm_owner(const Step& step) {
  if (device_of(shm_path) == step.node_shm) return ShmOwner::node;
  return step.wants_private_shm ? ShmOwner::private_store : ShmOwner::slurm_namespace;
}

Applicant make_applicant(const Step& step) {
  Applicant applicant{.id = step.job,
                      .stepd = step.stepd,
                      .grant = step.request.memory,
                      .request = step.request,
                      .memory = step.memory,
                      .shm_owner = find_shm_owner(step),
                      .tmp_fs = step.tmp_fs(),
                      .read_tmp_disk = [&step] {
                        return SlurmConf::find().value_or(SlurmConf()).tmp_disk(step.node);
                      }};
  const MemoryLimits limits = limits_may_undercut_grants() ? read_memory_limits() : MemoryLimits{};
  auto& request = applicant.request;
  // Slurm caps a cgroup at the node's RAM, which the check against free memory covers.
  const auto below_ram = [&](Bytes limit) { return limit < step.memory.total ? limit : unlimited; };
  request.limit = below_ram(limits.job);
  request.memory = std::min(request.memory, request.limit);
  // A job's declaration is not held against the smaller steps that inherit it.
  if (step.has_own_option && is_checked(request.option, step.policy)) {
    request.limit = std::min({request.limit, step.step_memory, below_ram(limits.step)});
  }
  return applicant;
}

void log_decision(const Step& step, const Applicant& applicant, const Admission& admission) {
  log_line(fmt::format("{} uid={} node={} {}{}", step.label(), step.job.uid, step.node,
                       plan_fields(applicant.request, admission.node, admission.plan),
                       step.policy.dry_run ? " dry-run=yes" : ""));
}

void provide_huge_pages(const Step& step, const JobRecord& record) {
  if (!step.request.option.huge || !record.private_shm) return;
  if (tmpfs_can_use_huge_pages()) return use_huge_pages();
  tell_user(fmt::format(
      "{}: this kernel gives tmpfs no huge pages, so the job uses plain ones; ask the admin about "
      "/sys/kernel/mm/transparent_hugepage/shmem_enabled",
      step.node));
}

Outcome admitted(const Step& step, const JobRecord& record) {
  return step.outcome_of(record, provide_job_directory(record, step.gid, log_line));
}

Outcome continue_job(const Step& step, const JobRecord& record) {
  const Outcome outcome = admitted(step, record);
  if (step.request.option.verbose) {
    tell_user(fmt::format("{}: {}; store {}, holding up to {}", step.node,
                          request_text(step.request), store_name(record.store),
                          format_size(outcome.usable)));
  }
  return outcome;
}

Outcome decide_on_job(const Spank& spank, const Step& step) {
  const Applicant applicant = make_applicant(step);
  if (step.policy.dry_run) {
    const auto ledger = Ledger::open(log_line);
    log_decision(step, applicant, preview(ledger ? &*ledger : nullptr, applicant, step.policy));
    return {};
  }
  const Admission admission = admit(Ledger::create(log_line), applicant, step.policy);
  log_decision(step, applicant, admission);
  if (!admission.record) {
    reject(spank, step, applicant.request, admission);
    return {.verdict = Outcome::Verdict::rejected};
  }
  const Plan& plan = admission.plan;
  if (step.is_batch && plan.checked &&
      leave_unfit_peers(spank, step, applicant.request, admission)) {
    return {.verdict = Outcome::Verdict::rejected};
  }

  const auto& option = step.request.option;
  provide_huge_pages(step, *admission.record);
  if (step.wants_private_shm && !admission.record->private_shm) {
    tell_user(
        fmt::format("{}: Slurm's namespace for the job shares the node's /dev/shm, so there is "
                    "no private store; ask the admin to add /dev/shm to its Dirs",
                    step.node));
  }
  if (option.verbose)
    tell_user(fmt::format("{}: {}", step.node, plan_text(applicant.request, plan)));
  if (plan.store == Store::disk && option.store != StoreChoice::disk && !step.record) {
    tell_user(disk_fallback_text(step.node, plan));
  }
  return admitted(step, *admission.record);
}

Outcome judge(const Spank& spank, const Step& step) {
  try {
    if (!step.fault.empty()) throw Fault(step.fault);
    if (!step.policy.dry_run) {
      for (const auto& warning : step.warnings)
        tell_user(fmt::format("{}: {}", step.node, warning));
    }
    return step.record && !step.needs_decision() ? continue_job(step, *step.record)
                                                 : decide_on_job(spank, step);
  } catch (const std::exception& error) {
    const auto& option = step.request.option;
    const bool counted_on =
        (option.check || option.private_shm || option.verbose) && !step.policy.dry_run;
    (counted_on ? tell_user : log_line)(
        fmt::format("fault: {} runs unaided on {}: {}", step.label(), step.node, error.what()));
    return {};
  }
}

}  // namespace

void judge_node(const Spank& spank) {
  if (current_step == nullptr || spank.item<int>(S_TASK_ID) != 0) return;
  const Outcome outcome = judge(spank, *current_step);
  current_step->board->publish(outcome);
  if (outcome.verdict == Outcome::Verdict::rejected) end_step_everywhere(spank, *current_step);
}

}  // namespace shmcheck
