// What a step is told as it starts, runs and ends.
#pragma once

#include <string>

#include "model/advice.hpp"
#include "model/review.hpp"
#include "model/step_plan.hpp"

namespace shmcheck {

std::string notice_text(Notice notice, const StepFacts& step, const StepPlan& plan,
                        const SitePolicy& policy);

/// `job` holds the usage; its trouble follows from the remark.
std::string remark_text(Remark remark, const StepFacts& step, const JobRecord& record, Case job);

/// slurmd's line for a job that has ended.
std::string job_end_fields(const JobRecord& record);

}  // namespace shmcheck
