// What the plugin asks slurmctld to do with a job. Failures throw Fault.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "controller/trial.hpp"
#include "model/move.hpp"

namespace shmcheck {

namespace slurm_api {
class LoadedJob;
}

struct Requeue {
  Exclusions exclusions;
  std::optional<JobNote> note;  ///< none: the comment is left alone
  std::string dependency{};
  std::chrono::seconds delay{};  ///< where there is no dependency, or it is refused
};

class BatchJob {
 public:
  explicit BatchJob(std::uint32_t number);

  std::vector<QueuedJob> components() const;

  /// The worst of its components'.
  Prospect prospect_without(const Exclusions& exclusions) const;

  /// Returns what the controller refused of the changes. The job is requeued all the same.
  std::vector<std::string> requeue(const Requeue& how) const;

 private:
  std::uint32_t number_;
  std::shared_ptr<const slurm_api::LoadedJob> loaded_;
};

/// Ends a step on all its nodes, where its other ranks would wait for ever.
void kill_step(std::uint32_t job, std::uint32_t step, bool heterogeneous);

// Each of these gives up after a second.

/// To the terminal of srun or salloc, or to the output of a batch script.
void notify_job(std::uint32_t job, std::string text);

/// Changes the job's note, unless another tool owns the comment.
void update_note(std::uint32_t job, const std::function<void(JobNote&)>& change);

/// The host list that a requeued job avoids, and its note.
std::pair<std::string, JobNote> load_restart(std::uint32_t job);

}  // namespace shmcheck
