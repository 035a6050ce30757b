#include "report/step_text.hpp"

#include "model/text.hpp"
#include "report/decision_text.hpp"

namespace shmcheck {
namespace {

std::string plan_text(const StepPlan& plan) {
  const Request& request = plan.request;
  auto text =
      fmt::format("{}, {}; ", counted(request.ranks, "rank"),
                  request.memory ? format_size(*request.memory) + " of memory" : "no memory grant");
  if (plan.decision) {
    text += fmt::format("{} and {} of transport; ", windows_text(*plan.decision),
                        format_size(plan.decision->footprint.transport));
  }
  text += fmt::format("store {}, holding up to {}", store_name(plan.settings->store),
                      format_size(plan.settings->usable));
  if (plan.shm_size > plan.node.shm.size)
    text += "; /dev/shm grown to " + format_size(*plan.shm_size);
  return text;
}

std::string fallback_text(const Case& job, const Decision& decision, bool memory_is_per_cpu) {
  const Offer& offer = decision.in_memory;
  const bool is_nodes = advise(job).cure == Cure::none;
  const auto need = offer.limit == Limit::job_memory ? decision.footprint.space() : offer.need;
  return fmt::format(
      "windows go to disk, since in memory the job {}. Random access there is 10 or more times "
      "slower, a fabric may refuse to register such pages for RDMA, and only Open MPI and Intel "
      "MPI "
      "can be moved. {}",
      offer_text(offer, job.policy),
      is_nodes ? fmt::format("To avoid it, use a node that has {} free in /dev/shm and in memory.",
                             format_size(std::max(need, decision.footprint.space())))
               : advice_text(job, "To avoid it", memory_is_per_cpu));
}

/// "585 MiB of shared memory, and 600 MiB of windows on disk"
std::string held_text(const Usage& usage) {
  auto text = usage.peak ? format_size(*usage.peak) + " of shared memory"
                         : "unknown, as the job has no memory cgroup";
  const Mapped mapped = usage.mapped.value_or(Mapped{});
  if (mapped.in_memory > with_margin(usage.peak.value_or(0)) + MiB) {
    text += fmt::format(" ({} mapped)", format_size(mapped.in_memory));
  }
  if (mapped.on_disk > 0)
    text += fmt::format(", and {} of windows on disk", format_size(mapped.on_disk));
  return text;
}

std::string store_text(const JobRecord& record, const Case& job) {
  const bool on_disk =
      record.store == Store::disk && job.usage.filled.value_or(Store::disk) == Store::disk;
  if (on_disk) return "the disk had room for " + format_size(record.usable);
  const bool is_by_memory = job.policy.grow && job.request.memory &&
                            *job.request.memory < std::max(job.node.ceiling, job.node.shm.size);
  if (is_by_memory) {
    return fmt::format("/dev/shm had room for {}, which --mem sets",
                       format_size(*job.request.memory));
  }
  return fmt::format("/dev/shm had room for {}, and may not grow",
                     format_size(record.store == Store::disk ? job.node.shm.size : record.usable));
}

}  // namespace

std::string notice_text(Notice notice, const StepFacts& step, const StepPlan& plan,
                        const SitePolicy& policy) {
  const Case job{.request = plan.request, .node = plan.node, .policy = policy};
  switch (notice) {
    case Notice::store_is_fixed:
      return fmt::format(
          "the job's first step here fixed its store as {}; to change it, give sbatch or salloc "
          "--shmcheck={}",
          store_name(plan.settings->store), option_text(step.option.value));
    case Notice::mounts_are_forbidden:
      return "private and huge need a mount, which this site forbids; drop them";
    case Notice::no_private_store:
      return "Slurm's namespace for the job shares the node's /dev/shm, so there is no private "
             "store; "
             "ask the admin to add /dev/shm to its Dirs";
    case Notice::no_huge_pages:
      return "this kernel gives tmpfs no huge pages, so the job uses plain ones; ask the admin "
             "about "
             "/sys/kernel/mm/transparent_hugepage/shmem_enabled";
    case Notice::plan:
      return plan_text(plan);
    case Notice::ceiling:
      return fmt::format(
          "the site's ceiling (max=) keeps /dev/shm to {}, which is less than the job's memory; "
          "if its windows are larger, declare their size",
          format_size(std::max(plan.node.ceiling, plan.node.shm.size)));
    case Notice::tight_fit:
      return fmt::format(
          "{} leave the ranks only {} of the job's memory, which may not be enough. {}",
          windows_text(*plan.decision),
          format_size(minus(*plan.request.memory, plan.decision->asked)),
          advice_text(job, "To be safe", step.memory_is_per_cpu));
    case Notice::guess_does_not_fit:
      return fmt::format(
          "by a guess the job {}. A guess moves no windows; if they are that large, ask for "
          "--shmcheck=store=disk",
          offer_text(plan.decision->in_memory, policy));
    case Notice::disk_fallback:
      return fallback_text(job, *plan.decision, step.memory_is_per_cpu);
    case Notice::what_to_bind:
      break;
  }
  const auto& directory = plan.record->disk_directory;
  return fmt::format(
      "to reach the windows on disk, a container must bind the node's /dev/shm and {}",
      directory.substr(0, std::max<std::size_t>(directory.rfind('/'), 1)));
}

std::string remark_text(Remark remark, const StepFacts& step, const JobRecord& record, Case job) {
  job.usage.peak = std::max(job.usage.peak, record.peak);
  const auto advice = [&](Trouble trouble, std::string_view aim) {
    job.trouble = trouble;
    return advice_text(job, aim, step.memory_is_per_cpu);
  };
  const auto held = held_text(job.usage);
  const auto limit = step.step_memory ? step.step_memory : step.job_memory;
  switch (remark) {
    case Remark::killed_for_memory:
      return fmt::format(
          "a task was killed at the job's memory limit{} while the job held {}, which counts "
          "against that limit. {}",
          limit ? " of " + format_size(*limit) : "", held,
          advice(Trouble::killed_for_memory, "To run"));
    case Remark::store_filled:
      return fmt::format(
          "a task died of SIGBUS, probably because its shared memory filled its store: {}. {}",
          store_text(record, job), advice(Trouble::store_filled, "To run"));
    case Remark::segments_exhausted:
      return fmt::format(
          "a task failed while the node had no SysV segments left. Ask the admin to run `shmcheck "
          "doctor` "
          "there; until then, use --exclude={}",
          step.id.node);
    case Remark::tmp_full:
      return fmt::format(
          "the step failed while the node's TmpFS (usually /tmp), where PMIx keeps its start-up "
          "files, was full. "
          "Ask the admin to clear it; until then, use --exclude={}",
          step.id.node);
    case Remark::peak_of_failure:
      return fmt::format(
          "peak {}; the job failed, so that is only a lower bound. If it ran out of space: {}. {}",
          held, store_text(record, job), advice(Trouble::store_filled, "To run"));
    case Remark::peak:
      break;
  }
  const auto next = advice(Trouble::none, "");
  return fmt::format("peak {}{}", held, next.empty() ? "" : "; " + next);
}

std::string job_end_fields(const JobRecord& record) {
  return fmt::format("job={} uid={} node={} store={} peak={}", record.id.number, record.id.uid,
                     record.node.empty() ? "-" : record.node,
                     record.store ? store_name(*record.store) : "-", size_field(record.peak));
}

}  // namespace shmcheck
