// A decision in words: for the log, and for a job that does not fit.
#pragma once

#include <string>
#include <string_view>

#include "model/advice.hpp"
#include "model/placement.hpp"

namespace shmcheck {

/// "585M", rounded down, or "unknown".
std::string size_field(std::optional<Bytes> size);

/// The inputs and the verdict as KEY=VALUE pairs.
std::string decision_fields(const Request& request, const Node& node, const Decision& decision);

/// "200 MiB of windows (declared)"
std::string windows_text(const Decision& decision);

/// "needs 210 MiB, and TmpDisk offers 128 MiB"
std::string offer_text(const Offer& offer, const SitePolicy& policy);

/// What each store that the job may use needs and has.
std::string shortage_text(const Request& request, const Decision& decision,
                          const SitePolicy& policy);

/// The advice for `job` as a sentence that ends in its flags, with no full stop to paste by
/// mistake. `aim` opens it: "To run".
std::string advice_text(const Case& job, std::string_view aim, bool memory_is_per_cpu = false);

/// Why a node, which `job` names, cannot take it, and the cure.
std::string rejection_text(const Case& job, bool memory_is_per_cpu);

std::string refusal_text(const Refusal& refusal, const SitePolicy& policy, bool memory_is_per_cpu);
std::string_view obstacle_text(Obstacle obstacle);

}  // namespace shmcheck
