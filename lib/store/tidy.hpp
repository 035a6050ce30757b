// Putting a node in order: after a job, when slurmd starts, and for `shmcheck clean`.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "store/leftovers.hpp"
#include "store/release.hpp"

namespace shmcheck {

/// The controller's answer must cover at least these jobs, and all jobs of these users.
struct JobQuery {
  std::vector<std::uint32_t> jobs{};
  std::vector<std::uint32_t> users{};
};

struct Tidying {
  std::optional<SitePolicy> policy;  ///< none under a bad site line or the disable file
  std::string node{};                ///< empty where it is not known
  std::string cluster{};
  std::function<std::vector<ActiveJob>(const JobQuery&)> ask_controller{};  ///< may throw Fault

  std::optional<JobId> ended{};
  /// If given, a job is asked about only once nothing has shown it running for this long.
  std::optional<std::chrono::seconds> quiet{};
  /// Where to look for directories without a record; nowhere after an ordinary job.
  std::optional<std::vector<std::string>> disk_places{};
  Deadline deadline{};
};

struct Tidied {
  std::vector<std::uint32_t> released;  ///< jobs that had missed their epilog
  std::vector<std::uint32_t> unfinished;
  std::vector<std::string> removed_directories;
  std::vector<Entry> removed_leftovers;
  std::vector<std::string> faults;  ///< a part that fails keeps no other from being done
};

Tidied tidy_node(const Host& host, const Tidying& tidying);

/// What the end of `job` would remove of its user's files, were it now. It asks no controller.
std::optional<std::string> removal_warning_for(const Host& host, const JobRecord& job,
                                               const SitePolicy& policy, Deadline deadline);

}  // namespace shmcheck
