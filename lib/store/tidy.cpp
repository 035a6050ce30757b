#include "store/tidy.hpp"

#include <algorithm>

#include "node/fault.hpp"
#include "node/processes.hpp"
#include "report/leftover_text.hpp"
#include "report/step_text.hpp"
#include "store/job_directory.hpp"

namespace shmcheck {
namespace {

class Tidier {
 public:
  Tidier(const Host& host, const Tidying& tidying)
      : host_(host), ledger_(host.ledger), tidying_(tidying) {}

  Tidied run() && {
    // Memory and room come back first, and the slow and the doubtful wait.
    attempt([&] { retire_ended_job(); });
    attempt([&] { finish_ended(host_, Directories::in_memory, tidying_.deadline); });
    attempt([&] { settle(); });
    attempt([&] { retire_orphans(); });
    attempt([&] { trim(); });
    attempt([&] { done_.unfinished = finish_ended(host_, Directories::all, tidying_.deadline); });
    if (tidying_.disk_places) attempt([&] { sweep_strays(); });
    for (const auto job : done_.unfinished) {
      ledger_.log(
          fmt::format("job {}: its directory holds a mount or another user's directory; take that "
                      "out, and the next job's end removes the rest",
                      job));
    }
    return std::move(done_);
  }

 private:
  void attempt(auto&& part) {
    try {
      part();
    } catch (const Fault& fault) {
      done_.faults.emplace_back(fault.what());
    }
  }

  void settle() const { settle_shm(host_, allowed_growth(tidying_.policy), true); }

  void retire_ended_job() {
    if (!tidying_.ended) return;
    const Slot slot = ledger_.slot(tidying_.ended->number, tidying_.node);
    end_ = {tidying_.ended->uid, slot.record};
    if (slot.record) ledger_.log(job_end_fields(*slot.record));
    retire_job(host_, slot, end_.uid);
  }

  /// A job without a step may just be between two, so only the controller can tell.
  void retire_orphans() {
    auto suspects = ledger_.slots();
    std::erase_if(suspects, [&](const Slot& slot) {
      const JobRecord job = slot.record.value_or(JobRecord{});
      const bool is_ours =
          job.cluster.empty() || tidying_.cluster.empty() || job.cluster == tidying_.cluster;
      const auto quiet = tidying_.quiet;
      return slot.has_ended() || !is_ours ||
             (quiet && (is_alive(job.stepd) || ledger_.unconfirmed_for(slot) < *quiet));
    });
    if (suspects.empty()) return;
    JobQuery query;
    for (const auto& slot : suspects) {
      query.jobs.push_back(slot.number);
      ledger_.confirm(slot);
    }
    const auto active = tidying_.ask_controller(query);
    for (const auto& slot : suspects) {
      if (is_active(slot.record.value_or(JobRecord{.id = {slot.number}}), active)) continue;
      if (!retire_job(host_, slot, std::nullopt)) continue;
      ledger_.log(fmt::format("job {} ended without its epilog; it is released now", slot.number));
      if (slot.record) ledger_.log(job_end_fields(*slot.record));
      done_.released.push_back(slot.number);
    }
    if (done_.released.empty()) return;
    finish_ended(host_, Directories::in_memory, tidying_.deadline);
    settle();
  }

  EndPlan plan_end(const JobEnd& end, Bytes trimmed) const {
    const Lock held = ledger_.lock();
    const Time now = file_clock_now();
    NodeRecord totals = host_.totals();
    totals.counters.trimmed_bytes += trimmed;
    EndPlan plan = plan_job_end(end, totals, host_.shm.read(), tidying_.policy, now);
    ledger_.save(plan.totals);
    return plan;
  }

  /// The controller is asked only when something is about to go.
  std::vector<Entry> choose_going(const Inventory& inventory) const {
    const auto records = ledger_.running_jobs();
    const auto fates = inventory.fates(present_jobs(records, {}, {}));
    if (inventory.going(fates).empty()) return {};
    std::set<std::uint32_t> users;
    for (std::size_t i = 0; i < fates.size(); ++i) {
      if (fates[i] != Fate::in_use)
        users.insert(inventory.entries[i].owners.begin(), inventory.entries[i].owners.end());
    }
    users.erase(0);
    std::vector<std::string> nodes{tidying_.node};
    for (const auto& record : records) nodes.push_back(record.node);
    const auto jobs = tidying_.ask_controller({.users = {users.begin(), users.end()}});
    return inventory.going(inventory.fates(present_jobs(records, jobs, nodes)));
  }

  void trim() {
    if (!host_.sees_node_shm() || host_.shm.read().kind != FileSystemKind::memory) return;
    const EndPlan plan = plan_end(end_, 0);
    // Without the node's name, jobs that have no record could not be told from ended ones.
    if (!plan.trim || tidying_.node.empty()) return;
    const Inventory inventory = take_inventory(host_.shm.path(), *plan.trim, tidying_.deadline);
    auto going = choose_going(inventory);
    if (going.empty()) return;
    if (plan.removes)
      going = done_.removed_leftovers =
          remove_leftovers(host_.shm.path(), inventory, going, tidying_.deadline);
    for (const auto& line : removal_lines(going, plan.removes)) ledger_.log(line);
    // What dry-run leaves is met again at each job's end, and counts only at the first.
    if (!plan.removes)
      std::erase_if(going, [&](const Entry& entry) {
        return !end_.record || entry.changed < end_.record->started;
      });
    plan_end({}, total_size(going));
    settle();
  }

  void sweep_strays() {
    done_.removed_directories =
        remove_strays(host_, stray_directories(host_, *tidying_.disk_places), tidying_.deadline);
    for (const auto& path : done_.removed_directories) {
      ledger_.log(fmt::format("removed {}, which no job on this node has", printable(path)));
    }
    if (!done_.removed_directories.empty()) settle();
  }

  const Host& host_;
  const Ledger& ledger_;
  const Tidying& tidying_;
  JobEnd end_;
  Tidied done_;
};

}  // namespace

Tidied tidy_node(const Host& host, const Tidying& tidying) { return Tidier(host, tidying).run(); }

std::optional<std::string> removal_warning_for(const Host& host, const JobRecord& job,
                                               const SitePolicy& policy, Deadline deadline) {
  const EndPlan plan =
      plan_job_end({job.id.uid, job}, host.totals(), host.shm.read(), policy, file_clock_now());
  if (!plan.removes || !host.sees_node_shm()) return std::nullopt;
  const Inventory inventory = take_inventory(host.shm.path(), *plan.trim, deadline);
  auto others = host.ledger.running_jobs();
  std::erase_if(others, [&](const JobRecord& other) { return other.id == job.id; });
  auto going = inventory.going(inventory.fates(present_jobs(others, {}, {})));
  // The job's own directory goes in any case, as the manual says.
  const auto own = job_directory_path(host.shm.path(), job.id);
  std::erase_if(going, [&](const Entry& entry) {
    return entry.owners.front() != job.id.uid || entry.changed < job.started ||
           entry.path.starts_with(own);
  });
  if (total_size(going) < MiB) return std::nullopt;
  return removal_warning(going, *plan.trim);
}

}  // namespace shmcheck
