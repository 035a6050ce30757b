#include "plugin/rejection.hpp"

#include <thread>

#include "controller/job_control.hpp"
#include "controller/queries.hpp"
#include "model/hostlist.hpp"
#include "model/waiting.hpp"
#include "node/clock.hpp"
#include "report/decision_text.hpp"

namespace shmcheck {
namespace {

using namespace std::chrono_literals;

/// Where the controller does not answer, the other nodes judge for themselves.
std::vector<ClusterNode> cluster_or_nothing(std::chrono::seconds patience) {
  try {
    return load_cluster(patience).list.nodes;
  } catch (const Fault& fault) {
    log_line(fmt::format("{}: nothing is known of other nodes: {}", launch->step.id.label(),
                         fault.what()));
    return {};
  }
}

Wait join_line(const Ledger& ledger, const Decision& decision, std::uint32_t waits) {
  const StepId& id = launch->step.id;
  std::vector<JobRecord> jobs;
  for (auto& slot : ledger.slots()) {
    if (slot.record) jobs.push_back(std::move(*slot.record));
  }
  const Lock held = ledger.lock();
  Wait wait = plan_wait(first_record(id), waits, holders_against(decision, jobs, id.job),
                        ledger.line(), file_clock_now());
  ledger.save(wait.line);
  return wait;
}

/// Requeues the job, or returns why it cannot be.
std::optional<Obstacle> requeue(const Ledger& ledger, const BatchHost& host,
                                const Decision& decision, const std::vector<ClusterNode>& cluster,
                                const JobNote& news) {
  const auto number = launch->step.id.job.number;
  const BatchJob job(number);
  const auto components = job.components();
  const auto move = plan_move(host, components, cluster);
  if (!move) return move.error();
  if (move->leaves_for_good && !job.prospect_without(move->exclusions).has_nodes)
    return Obstacle::no_node_left;
  const auto start_elsewhere =
      move->elsewhere ? job.prospect_without(*move->elsewhere).start : std::nullopt;

  const Departure departure =
      plan_departure(*move, components.front().note, news, start_elsewhere, file_clock_now());
  Requeue how{departure.exclusions, departure.note};
  if (departure.waits) {
    const Wait wait = join_line(ledger, decision, departure.earlier_waits);
    how.dependency = wait.dependency;
    how.delay = wait.blind_delay;
  }
  for (const auto& refused : job.requeue(how)) {
    log_line(fmt::format("job {}: slurmctld refused to change {}; the job may come back", number,
                         refused));
  }
  tell_user(departure.waits
                ? fmt::format("job {} is requeued, and waits until {} has room", number, host.name)
                : fmt::format("job {} is requeued, away from {}", number,
                              fold_hosts(how.exclusions.front())));
  return std::nullopt;
}

void note_rejection(const JobNote& news) {
  try {
    update_note(launch->step.id.job.number, [&](JobNote& note) {
      note.event = Event::rejected;
      note.node = news.node;
      note.why = news.why;
    });
  } catch (const Fault& fault) {
    log_line(fault.what());
  }
}

}  // namespace

bool must_leave(const Spank& spank, const Ledger& ledger, const StepPlan& plan) {
  const StepFacts& step = launch->step;
  const bool is_batch = step.id.kind == StepKind::batch;
  if (!plan.rejects && !(is_batch && plan.settings && plan.settings->checked)) return false;
  const BatchHost host{
      step.id.node, plan.request, launch->policy,
      !plan.rejects         ? Standing::fits
      : plan.decision->busy ? Standing::busy
                            : Standing::too_small,
      is_batch ? read_placements(spank.job_environment()) : decltype(BatchHost::components){}};
  if (!plan.rejects && !peers_are_in_doubt(host)) return false;

  const auto cluster =
      is_batch ? cluster_or_nothing(plan.rejects ? 10s : 1s) : std::vector<ClusterNode>{};
  Case shown{.request = plan.request,
             .node = plan.node,
             .policy = launch->policy,
             .node_name = step.id.node};
  if (!plan.rejects) {
    const auto unfit = unfit_peers(host, cluster);
    if (unfit.empty()) return false;
    shown = {.request = unfit[0].request,
             .node = unfit[0].node,
             .policy = launch->policy,
             .node_name = unfit[0].name};
  }
  const JobNote news{.node = shown.node_name, .why = rejection_text(shown, step.memory_is_per_cpu)};
  say(step, Tone::error, {news.why});
  if (is_batch) {
    std::string why_not;
    try {
      const auto obstacle =
          requeue(ledger, host, plan.decision.value_or(Decision{}), cluster, news);
      if (!obstacle) return true;
      why_not = obstacle_text(*obstacle);
    } catch (const Fault& fault) {
      why_not = fault.what();
    }
    tell_user_error(fmt::format("job {} cannot move: {}", step.id.job.number, why_not));
  }
  note_rejection(news);
  // The controller passes a line on in its own time, and mpirun's failure ends the job at once.
  if (step.is_muted) std::this_thread::sleep_for(300ms);
  return true;
}

void end_step_everywhere(const Spank& spank) {
  const StepId& id = launch->step.id;
  const bool heterogeneous = spank.job_environment().find("SLURM_HET_SIZE").has_value();
  if (id.kind != StepKind::batch &&
      (heterogeneous || spank.item<std::uint32_t>(S_JOB_NNODES) > 1)) {
    kill_step(id.job.number, id.number, heterogeneous);
  }
}

void explain_restart() {
  const auto number = launch->step.id.job.number;
  const auto [avoided, note] = load_restart(number);
  if (note.event == Event::waits) {
    tell_user(
        fmt::format("job {} was requeued, and waited while other jobs held what it needs of {}",
                    number, printable(note.node)));
  } else if (!avoided.empty() && note.event.value_or(Event::moved) == Event::moved) {
    tell_user(
        fmt::format("job {} was requeued and now avoids {}: shmcheck moves a job off nodes that "
                    "cannot hold its "
                    "shared-memory windows",
                    number, avoided));
  }
}

}  // namespace shmcheck
