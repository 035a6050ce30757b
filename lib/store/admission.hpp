// Planning a step against the node as it is now, and carrying the plan out.
#pragma once

#include <functional>
#include <optional>

#include "model/step_plan.hpp"
#include "store/disk_store.hpp"
#include "store/shm_store.hpp"

namespace shmcheck {

struct Applicant {
  const StepFacts& step;
  const SitePolicy& policy;
  const NodeState& readings;  ///< those that no other job changes
  const Disk& disk;
  std::function<std::optional<Bytes>()> read_tmp_disk;  ///< it parses slurm.conf
};

/// Plans, reserves and resizes in one turn of the lock. What is slow to read is read between turns,
/// and only where it could change the plan. The plan's settings name the directory that was made.
StepPlan admit(const Host& host, const Applicant& applicant);

}  // namespace shmcheck
