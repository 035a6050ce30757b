// A job's directory. Its name under /dev/shm is the same on every node, because mpirun forwards
// the first node's paths: a directory where the job uses memory, a link where it uses the disk.
#pragma once

#include <optional>
#include <string>

#include "model/records.hpp"
#include "node/tree.hpp"

namespace shmcheck {

/// A path whose last name a user might control. Its parent is opened without following a link.
struct Place {
  explicit Place(const std::string& path);
  Fd parent;
  std::string name;
};

/// "PARENT/shmcheck.UID.JOB"
std::string job_directory_path(const std::string& parent, const JobId& job);

/// The same with a random end, which no user can guess, and so none can take first.
std::string unique_directory_path(const std::string& parent, const JobId& job);

/// The job that either name was made for.
std::optional<JobId> job_of_directory(std::string_view name);

/// False where the name is taken by anything but a directory of the job's user.
bool provide_directory(const std::string& path, uid_t uid, gid_t gid);
bool provide_link(const std::string& path, const std::string& target);

struct SetAside {
  std::string directory;  ///< under a unique name
  std::string linked;     ///< what the link led to
};

/// Frees the name in /dev/shm at once, for the job's next run.
SetAside set_aside(const std::string& shm, const JobId& job);

/// False where something is left. What another user put there is not the job's, and stays.
bool remove_job_directory(const std::string& path, uid_t uid, Deadline deadline);

}  // namespace shmcheck
