// The cluster as its controller knows it, and its answer to a test-only submission.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/test_submission.hpp"

namespace shmcheck {

/// None where no controller answers.
std::optional<Result<SlurmCluster>> ask_for_cluster();

/// From the output of `scontrol show config`, and of `show partition` and `show node`.
Result<SlurmCluster> parse_cluster(std::string_view config, std::string_view partitions,
                                   std::string_view nodes);

/// Runs `sbatch --test-only`, which queues nothing.
TestAnswer try_submission(const std::vector<JobFlag>& flags);

TestAnswer parse_trial(std::string_view text);

}  // namespace shmcheck
