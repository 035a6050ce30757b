// A plan in words: for the log, for `verbose`, and for a job that does not fit.
#pragma once

#include <string>
#include <string_view>

#include "model/move.hpp"
#include "model/plan.hpp"

namespace shmcheck {

/// The inputs and the verdict as KEY=VALUE pairs.
std::string plan_fields(const Request& request, const Node& node, const Plan& plan);

/// "2 ranks, 12800 MiB of memory"
std::string request_text(const Request& request);
std::string plan_text(const Request& request, const Plan& plan);

/// "needs 210 MiB, and TmpDisk offers 128 MiB"
std::string offer_text(const Offer& offer);

/// What each store that the job may use needs and has.
std::string shortage_text(const JobOption& option, const Plan& plan);
std::string cure_text(const JobOption& option, const Plan& plan);
std::string rejection_text(std::string_view node, const Request& request, const Plan& plan);

std::string disk_fallback_text(std::string_view node, const Plan& plan);
std::string_view obstacle_text(Obstacle obstacle);

}  // namespace shmcheck
