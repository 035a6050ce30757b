// Acting on what has been seen of a step: in its record, to its user, and in the controller's note.
#pragma once

#include <chrono>
#include <optional>

#include "model/review.hpp"

namespace shmcheck {

std::optional<JobRecord> own_record();

/// `end` is none while the step runs.
void review(const Usage& usage, const std::optional<TaskEnd>& end, std::chrono::seconds age);

/// For a step that failed before it had any task, as PMIx does where it cannot make its directory.
void explain_failed_launch();

}  // namespace shmcheck
