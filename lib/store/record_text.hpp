// The text form of the node's records: a header, "KEY VALUE" lines in any order, and "end".
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/records.hpp"
#include "model/waiting.hpp"

namespace shmcheck {

/// A new key needs no new version: a reader keeps those that it does not know, and a missing one
/// has its default. Raise it only with a migration, as running jobs' records outlive an upgrade.
constexpr std::uint64_t state_version = 2;

std::string to_text(const JobRecord& record);
std::string to_text(const NodeRecord& record);
std::string to_text(const std::vector<Waiter>& line);

/// None where the text is corrupt. Throws Fault where it has a newer version.
std::optional<JobRecord> job_from_text(std::string_view text);
std::optional<NodeRecord> node_from_text(std::string_view text);
std::vector<Waiter> line_from_text(std::string_view text);

}  // namespace shmcheck
