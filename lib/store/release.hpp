// Undoing what the plugin did for one job that has ended.
#pragma once

#include <string>
#include <vector>

#include "node/clock.hpp"
#include "store/shm_store.hpp"

namespace shmcheck {

/// Takes back the job's room, private store and directory name, which is quick. Its directories
/// keep an `ended` record until finish_ended() has removed them. It does nothing, and says false,
/// where `seen` is no longer what the slot holds: the job is then back. `uid` is for a slot without
/// a sound record.
bool retire_job(const Host& host, const Slot& seen, std::optional<uid_t> uid);

enum class Directories { in_memory, all };

/// Removes ended jobs' directories, holding no lock meanwhile. Returns the jobs that still have
/// any.
std::vector<std::uint32_t> finish_ended(const Host& host, Directories which, Deadline deadline);

struct StrayDirectory {
  JobId job;
  std::string path;
  Time born{};
};

/// Job directories that no record names, as a reboot leaves them on disk. Each has both the name
/// and the owner that the plugin would have given it.
std::vector<StrayDirectory> stray_directories(const Host& host,
                                              std::vector<std::string> disk_places);

/// Removes those that no process can be using, and returns their paths.
std::vector<std::string> remove_strays(const Host& host, const std::vector<StrayDirectory>& strays,
                                       Deadline deadline);

}  // namespace shmcheck
