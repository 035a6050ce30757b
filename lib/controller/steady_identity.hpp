// From Slurm 24.11, another thread of the extern step becomes the user for a moment, under Slurm's
// authentication lock, while the exit hook runs. A child forked then stays so, and locked, for
// good, and a scan takes slurmstepd for a process of the user's.
#pragma once

namespace shmcheck {

/// Holds that lock, where Slurm has it. No controller call can be made meanwhile.
class SteadyIdentity {
 public:
  SteadyIdentity();
  SteadyIdentity(const SteadyIdentity&) = delete;
  SteadyIdentity& operator=(const SteadyIdentity&) = delete;
  ~SteadyIdentity() { release(); }

  /// For a forked child. Does nothing unless the lock is held.
  static void release();
};

}  // namespace shmcheck
