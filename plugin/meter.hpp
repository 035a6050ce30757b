// Reading a job's shared memory on this node, sample by sample.
#pragma once

#include <poll.h>

#include <mutex>

#include "model/records.hpp"
#include "model/usage.hpp"
#include "node/cgroup.hpp"
#include "node/clock.hpp"
#include "plugin/board.hpp"

namespace shmcheck {

/// The sampler's thread and the hooks share one.
class Meter {
 public:
  /// Samples, and returns all that has been seen.
  Usage sample(const Outcome& outcome);

  /// What rings when the step runs out of memory. Only the sampler's thread may ask, since a hook
  /// can run in a process whose descriptors are a copy.
  pollfd alarm();

 private:
  void weigh_stores(const Outcome& outcome, std::optional<Sample> reading, bool was_killed);
  std::vector<MappedFile> read_mappings();

  std::mutex mutex_;
  Usage usage_;
  std::optional<StepCgroup> cgroup_;
  std::optional<MemoryAlarm> alarm_;
  std::optional<JobRecord> on_disk_;  ///< the record of a job whose store is the disk
  Deadline next_mapping_{};
};

}  // namespace shmcheck
