// What the plugin asks slurmctld to do with a job that a node rejects. Failures throw Fault.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "model/move.hpp"

namespace shmcheck {

namespace slurm_api {
class LoadedJob;
}

class BatchJob {
 public:
  explicit BatchJob(std::uint32_t number);

  std::vector<QueuedJob> components() const;

  /// Asks the scheduler, which also knows the job's features, GRES and reservation.
  bool could_run_without(const Exclusions& exclusions) const;

  /// Requeues the job to start within seconds, away from the excluded nodes. If the exclusion is
  /// refused, the job is cancelled, as it would only come back.
  void move(const Exclusions& exclusions) const;

 private:
  std::uint32_t number_;
  std::shared_ptr<const slurm_api::LoadedJob> loaded_;
};

/// Ends a step on all its nodes, where its other ranks would wait for ever.
void kill_step(std::uint32_t job, std::uint32_t step, bool heterogeneous);

}  // namespace shmcheck
