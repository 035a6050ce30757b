// Reading the request that srun, sbatch or salloc is about to submit.
#pragma once

#include <optional>

#include "controller/trial.hpp"
#include "model/placement.hpp"

namespace shmcheck {

/// None where a part of it cannot be read, or it is for another cluster.
std::optional<Submission> read_submission(const JobOption& option);

/// None where the job asks nothing of its nodes that the node list does not show.
std::optional<Trial> read_trial(const Submission& job);

}  // namespace shmcheck
