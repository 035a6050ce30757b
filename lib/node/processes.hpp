// The node's processes, and the files that they hold. MPI unlinks its files, so no directory
// shows them.
#pragma once

#include <sys/types.h>

#include <set>
#include <string>
#include <vector>

#include "model/leftovers.hpp"
#include "model/usage.hpp"

namespace shmcheck {

std::vector<pid_t> all_processes();
std::vector<pid_t> descendants(pid_t ancestor);
bool is_alive(std::uint32_t pid);

/// Each file that any of `processes` shares, once.
std::vector<MappedFile> shared_files(const std::vector<pid_t>& processes);

struct Holdings {
  std::set<std::uint64_t> inodes;   ///< open, mapped, or a working directory
  std::vector<Presence> presences;  ///< of users' processes
};

/// What all processes hold of one file system. One that cannot be read counts as always there.
Holdings read_holdings(std::uint64_t device);

}  // namespace shmcheck
