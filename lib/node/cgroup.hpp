// The memory limits that Slurm put on a job and on its step.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "model/bytes.hpp"

namespace shmcheck {

struct StepCgroup {
  bool unified = false;  ///< cgroup v2
  std::string job;
  std::string step;
};

/// Finds Slurm's job and step directories in the text of /proc/PID/cgroup.
std::optional<StepCgroup> find_step_cgroup(std::string_view membership);
std::optional<StepCgroup> own_step_cgroup();

struct MemoryLimits {
  Bytes job = unlimited;
  Bytes step = unlimited;
};

/// Whether the site's limits can lie below what Slurm grants. Where they cannot, the grant is the
/// answer, and libcgroup would only double the cost of a launch.
bool limits_may_undercut_grants();

/// For the step that this process belongs to. A build without libcgroup finds no limits.
MemoryLimits read_memory_limits();

}  // namespace shmcheck
