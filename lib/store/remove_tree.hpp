// Removing, as root, a directory that a user fills.
#pragma once

#include <chrono>
#include <string>

#include "node/files.hpp"

namespace shmcheck {

using Deadline = std::chrono::steady_clock::time_point;

/// Removes the directory `name` and all in it, at any depth. It follows no link, and enters no
/// mount and no directory that is not `owner`'s. False where something is left.
bool remove_tree(const Fd& parent, const std::string& name, uid_t owner, Deadline deadline);

}  // namespace shmcheck
