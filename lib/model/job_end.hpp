// What a node does when a job has ended: one pure function, and who counts as present.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/leftovers.hpp"
#include "model/records.hpp"
#include "model/site_policy.hpp"

namespace shmcheck {

struct JobEnd {
  std::optional<std::uint32_t> uid{};  ///< none where the node is tidied for no job in particular
  std::optional<JobRecord> record{};   ///< none where the plugin never met the job
};

struct EndPlan {
  NodeRecord totals;
  std::optional<TrimRule> trim{};  ///< none: nothing is looked at
  bool removes = false;            ///< false where it only says what it would remove
};

/// `policy` is none under a bad site line or the disable file.
EndPlan plan_job_end(const JobEnd& end, NodeRecord totals, const FileSystem& shm,
                     const std::optional<SitePolicy>& policy, Time now);

/// What nobody uses and no job's end will remove, where that is more than the site's size. Only
/// then does a node need an admin for its leftovers.
std::optional<Bytes> stuck_leftovers(const std::vector<Entry>& entries, std::vector<Fate> fates,
                                     Bytes site_size, const std::optional<SitePolicy>& policy);

/// A job that the controller counts on some nodes.
struct ActiveJob {
  JobId id;
  std::string nodes;
  Time started{};
  bool is_completing = false;
};

/// Whether the controller still has `record`'s job on that record's node.
bool is_active(const JobRecord& record, const std::vector<ActiveJob>& jobs);

/// The jobs on `nodes`. The controller also knows those without a record, and those that it
/// started before their first step here, as when sbcast comes first.
std::vector<Presence> present_jobs(const std::vector<JobRecord>& records,
                                   const std::vector<ActiveJob>& jobs,
                                   const std::vector<std::string>& nodes);

}  // namespace shmcheck
