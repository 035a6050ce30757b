// Work that may take longer than Slurm lets a hook take.
#pragma once

#include <chrono>
#include <functional>

#include "node/clock.hpp"

namespace shmcheck {

/// Runs `work` in a process of its own, which goes on alone once `patience` is over. That is asked
/// only if the work takes more than a moment. The work itself must end by its deadline.
void run_in_background(const std::function<void(Deadline)>& work,
                       const std::function<std::chrono::milliseconds()>& patience);

}  // namespace shmcheck
