#include "plugin/rejection.hpp"

#include <algorithm>

#include "controller/job_control.hpp"
#include "controller/queries.hpp"
#include "model/hostlist.hpp"
#include "report/plan_text.hpp"

namespace shmcheck {
namespace {

constexpr std::chrono::seconds patience_for_fitting_job(1);
constexpr std::chrono::seconds patience_for_rejected_job(10);

BatchHost describe_host(const Spank& spank, const Step& step, const Request& request,
                        const Admission& admission) {
  return {step.node,
          request,
          step.policy,
          admission.site_size,
          !admission.plan.store,
          read_placements(spank.job_environment())};
}

/// Requeues the job, or returns why it cannot be.
std::optional<Obstacle> move_job(const Step& step, const BatchHost& host,
                                 const std::vector<ClusterNode>& cluster) {
  const BatchJob job(step.job.number);
  const auto exclusions = plan_move(host, job.components(), cluster);
  if (!exclusions) return exclusions.error();
  if (!job.could_run_without(*exclusions)) return Obstacle::no_node_left;
  job.move(*exclusions);
  tell_user(fmt::format("job {} is requeued, away from {}", step.job.number,
                        fold_hosts(exclusions->front())));
  return std::nullopt;
}

/// True where the job moved. One that must leave and cannot is told why.
bool try_to_move(const Step& step, bool must_leave, auto&& move) {
  std::string why;
  try {
    const std::optional<Obstacle> obstacle = move();
    if (!obstacle) return true;
    why = obstacle_text(*obstacle);
  } catch (const std::exception& error) {
    why = error.what();
  }
  (must_leave ? tell_user_error
              : log_line)(fmt::format("job {} cannot move: {}", step.job.number, why));
  return false;
}

}  // namespace

void reject(const Spank& spank, const Step& step, const Request& request,
            const Admission& admission) {
  Request shown = request;
  if (step.record) {
    const bool on_disk = step.record->store == Store::disk;
    shown.option.store = on_disk ? StoreChoice::disk : StoreChoice::memory;
  }
  tell_user_error(
      rejection_text(step.node, shown, admission.plan) +
      (step.record
           ? " The job's first step here fixed its store, so give --shmcheck to sbatch or salloc."
           : ""));
  if (!step.is_batch) return;
  try_to_move(step, true, [&] {
    return move_job(step, describe_host(spank, step, request, admission),
                    load_cluster(patience_for_rejected_job));
  });
}

bool leave_unfit_peers(const Spank& spank, const Step& step, const Request& request,
                       const Admission& admission) {
  const BatchHost host = describe_host(spank, step, request, admission);
  if (!peers_are_in_doubt(host)) return false;
  std::vector<ClusterNode> cluster;
  try {
    cluster = load_cluster(patience_for_fitting_job);
  } catch (const Fault& fault) {
    log_line(fmt::format("{}: the job's other nodes will judge for themselves: {}", step.label(),
                         fault.what()));
  }
  const auto unfit = unfit_peers(host, cluster);
  if (unfit.empty()) return false;

  const auto certain = std::ranges::find_if(unfit, &UnfitNode::certain);
  const bool must_leave = certain != unfit.end();
  const UnfitNode& shown = must_leave ? *certain : unfit.front();
  (must_leave ? tell_user_error : log_line)((must_leave ? "" : "probably ") +
                                            rejection_text(shown.name, shown.request, shown.plan));
  return try_to_move(step, must_leave, [&] { return move_job(step, host, cluster); }) || must_leave;
}

void end_step_everywhere(const Spank& spank, const Step& step) {
  const bool heterogeneous = spank.job_environment().find("SLURM_HET_SIZE").has_value();
  if (!step.is_batch && (heterogeneous || spank.item<std::uint32_t>(S_JOB_NNODES) > 1)) {
    kill_step(step.job.number, step.number, heterogeneous);
  }
}

void explain_restart(const Step& step) {
  const auto avoided = avoided_nodes(step.job.number, patience_for_fitting_job);
  if (avoided.empty()) return;
  const auto declared = declared_bytes(step.request.option, step.request.ranks);
  tell_user(fmt::format(
      "job {} was requeued and now avoids {}: shmcheck moves a job off nodes that cannot hold its "
      "{}shared-memory windows",
      step.job.number, avoided, declared ? format_size(*declared) + " of " : ""));
}

}  // namespace shmcheck
