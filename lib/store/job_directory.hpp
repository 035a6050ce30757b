// A job's directory. Its name under /dev/shm is the same on every node, because mpirun forwards
// the first node's paths: a directory where the job uses memory, a link where it uses the disk.
#pragma once

#include <optional>
#include <string>

#include "store/ledger.hpp"
#include "store/remove_tree.hpp"

namespace shmcheck {

std::string job_directory_name(const JobId& job);
std::string job_directory_path(const JobId& job);

/// A path under TmpFS that no user can guess, and so none can take first.
std::string new_disk_directory_path(const std::string& tmp_fs, const JobId& job);

/// The job that a name in /dev/shm or TmpFS was made for.
std::optional<JobId> job_of_directory(std::string_view name);

/// Makes whatever is missing and returns the path for the job's variables: the disk directory, or
/// nothing, where another user has taken the usual name.
std::string provide_job_directory(const JobRecord& record, gid_t gid, Log log);

/// `disk_directory` may be empty, as the link names it too. False where something is left.
bool remove_job_directory(const JobId& job, const std::string& disk_directory, Deadline deadline);

/// How much of their reservations the jobs have filled, which free space already reflects.
Claims measure_written(const Ledger::Jobs& jobs);

}  // namespace shmcheck
