#include "model/job_end.hpp"

#include <algorithm>

#include "model/footprint.hpp"
#include "model/hostlist.hpp"

namespace shmcheck {

EndPlan plan_job_end(const JobEnd& end, NodeRecord totals, const FileSystem& shm,
                     const std::optional<SitePolicy>& policy, Time now) {
  const Bytes site_size = totals.site_size_given(shm.size);
  if (end.record &&
      with_margin(end.record->peak.value_or(0)) > end.record->site_size.value_or(site_size)) {
    ++totals.counters.oversized_jobs;
  }
  const bool is_in_order = shm.used() <= site_size;
  // Without an earlier time nothing is known to be a job's, so all that is there now is settled.
  if (is_in_order || !totals.in_order) totals.in_order = now;
  EndPlan plan{totals};
  if (!policy || policy->leftovers == Leftovers::keep) return plan;

  const bool is_covered = end.record || policy->partitions.empty();
  const auto emptied =
      policy->leftovers == Leftovers::remove && is_covered ? end.uid : std::nullopt;
  if (emptied || !is_in_order) plan.trim = TrimRule{site_size, *totals.in_order, emptied};
  plan.removes = plan.trim && !policy->dry_run;
  return plan;
}

std::optional<Bytes> stuck_leftovers(const std::vector<Entry>& entries, std::vector<Fate> fates,
                                     Bytes site_size, const std::optional<SitePolicy>& policy) {
  if (!policy || policy->leftovers == Leftovers::keep || policy->dry_run)
    std::ranges::replace(fates, Fate::goes, Fate::fits);
  const Bytes size = unused_size(entries, fates);
  return size > site_size ? std::optional(size) : std::nullopt;
}

bool is_active(const JobRecord& record, const std::vector<ActiveJob>& jobs) {
  return std::ranges::any_of(jobs, [&](const ActiveJob& job) {
    // A completing job's list no longer says where its epilog is still to run.
    return job.id.number == record.id.number &&
           (job.is_completing || record.node.empty() || host_index(job.nodes, record.node));
  });
}

std::vector<Presence> present_jobs(const std::vector<JobRecord>& records,
                                   const std::vector<ActiveJob>& jobs,
                                   const std::vector<std::string>& nodes) {
  constexpr std::chrono::seconds clock_difference(2);
  std::vector<Presence> presences;
  presences.reserve(records.size());
  for (const auto& record : records) presences.push_back({record.id.uid, record.started});
  for (const auto& job : jobs) {
    const auto is_here = [&](const std::string& node) {
      return host_index(job.nodes, node).has_value();
    };
    const auto is_known = [&](const JobRecord& record) {
      return record.id == job.id && record.from_start;
    };
    if (!job.is_completing && std::ranges::any_of(nodes, is_here) &&
        std::ranges::none_of(records, is_known)) {
      presences.push_back({job.id.uid, job.started - clock_difference});
    }
  }
  return presences;
}

}  // namespace shmcheck
