// What a running step's usage, or its end, means for the job's record and for its user.
#pragma once

#include <optional>
#include <vector>

#include "model/settings.hpp"
#include "model/step.hpp"
#include "model/usage.hpp"

namespace shmcheck {

/// What is known as a task exits.
struct TaskEnd {
  bool is_last = false;
  bool any_failed = false;
  bool bus_error = false;
  bool store_can_fill = false;  ///< it is full, or holds less than the job may use
  bool segments_are_exhausted = false;
  bool tmp_is_full = false;
};

enum class Remark {
  killed_for_memory,
  store_filled,
  segments_exhausted,
  tmp_full,
  peak,
  peak_of_failure,
};

struct Review {
  JobRecord record;
  std::vector<Remark> remarks{};
  bool notes_job = false;  ///< the controller's note on the job is to be written
};

/// Under an enforced limit, a grown /dev/shm is larger than the job's memory, and cannot fill.
bool store_can_fill(const StepFacts& step, const Settings& settings, const SitePolicy& policy,
                    bool limits_are_enforced);

/// While a step runs, whether its usage has changed enough since the last review to read the
/// record.
bool is_worth_a_review(const Usage& usage, std::chrono::milliseconds age, const Usage& reviewed,
                       std::chrono::milliseconds reviewed_age);

/// For mpirun's daemon, whose exit status hides its ranks': whether the store would be to blame if
/// they died of SIGBUS.
bool would_explain_bus_error(const JobRecord& record, const Usage& usage);

/// `end` is none while the step runs, and `age` is how long it has.
Review review_step(const StepFacts& step, JobRecord record, const Usage& usage,
                   const std::optional<TaskEnd>& end, std::chrono::seconds age);

}  // namespace shmcheck
