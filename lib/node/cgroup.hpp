// A job's memory cgroup, v1 or v2, by plain reads.
#pragma once

#include <poll.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/usage.hpp"
#include "node/files.hpp"

namespace shmcheck {

struct StepCgroup {
  bool unified = false;  ///< cgroup v2
  std::string job;
  std::string step;  ///< the part that holds the tasks, and has the step's limit

  /// Where one of the two lies in the file system.
  std::string directory(const std::string& path) const;
};

/// Finds Slurm's job and step directories in the text of /proc/PID/cgroup.
std::optional<StepCgroup> find_step_cgroup(std::string_view membership);
std::optional<StepCgroup> own_step_cgroup();

/// From the text of memory.stat.
std::optional<Sample> parse_sample(std::string_view statistics);

/// None where the directory is gone, or counts no memory.
std::optional<Sample> read_sample(const std::string& directory);

/// The job's. The kernel can leave a cgroup's figures two seconds behind those of a busy child, so
/// the step's count where they are higher.
std::optional<Sample> read_sample(const StepCgroup& cgroup);

/// All processes in a directory and beneath it.
std::vector<pid_t> cgroup_processes(const std::string& directory);

/// Wakes a poll() when a step runs out of memory.
class MemoryAlarm {
 public:
  explicit MemoryAlarm(const StepCgroup& cgroup);
  pollfd watched() const;

  /// Whether it has since the last call. On v2, a mere reclaim also wakes the poll.
  bool has_rung();

 private:
  bool unified_;
  Fd source_;
  std::uint64_t kills_ = 0;
};

}  // namespace shmcheck
