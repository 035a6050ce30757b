// Checking a booking against `sbatch --test-only`.
#pragma once

#include "model/job_verdict.hpp"

namespace shmcheck {

/// Slurm's answer to a test-only submission.
struct TestAnswer {
  std::optional<std::string> refusal;
  std::string partition;
  std::vector<std::string> nodes;
  std::uint64_t cpus = 0;
};

/// What to submit to check `grant`. None where this controller cannot tell.
std::optional<std::vector<JobFlag>> flags_to_test(const PlannedJob& job,
                                                  const SlurmCluster& cluster, const Grant& grant);

/// The estimate in the partition that the answer names, with a doubt where the two disagree.
Result<JobEstimate> estimate_with_answer(PlannedJob job, const SlurmCluster& cluster,
                                         const TestAnswer& answer);

}  // namespace shmcheck
