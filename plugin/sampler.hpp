// A thread in slurmstepd that watches the job's shared memory, which is gone by the time a task has
// exited. It also gives back room that a remount took.
#pragma once

#include "model/usage.hpp"

namespace shmcheck {

void start_sampler();

/// Samples once more, and returns all that has been seen.
Usage sample_now();

/// Waits a moment for what the thread is doing, and no longer.
void stop_sampler();

}  // namespace shmcheck
