// The memory limits that Slurm puts on a job and on its step. libcgroup stays behind this file.
#pragma once

#include "model/step_plan.hpp"
#include "node/cgroup.hpp"

namespace shmcheck {

/// What cgroup.conf says of memory.
struct Confinement {
  bool constrains_memory = false;

  /// Where limits cannot lie below what Slurm grants, the grant is the answer, and libcgroup would
  /// only double the cost of a launch.
  bool may_undercut_grants = false;
};
Confinement read_confinement();

/// Throws Fault where libcgroup cannot be loaded. A build without it finds no limits.
MemoryLimits read_memory_limits(const StepCgroup& cgroup);

}  // namespace shmcheck
