// Undoing what the plugin did for jobs that have ended.
#pragma once

#include <cstdint>
#include <vector>

#include "store/ledger.hpp"
#include "store/remove_tree.hpp"

namespace shmcheck {

/// Removes the job's directories, private store and record. A directory that cannot be removed by
/// `deadline` keeps a record without claims, so that a sweep comes back to it. False in that case.
bool release_job(const Ledger& ledger, const JobId& job, Deadline deadline);

/// Sums the claims anew and gives back what /dev/shm no longer needs. `ended` is the job to name
/// if files keep it above the site's size.
void settle_node(const Ledger& ledger, std::uint32_t ended);

/// For a /dev/shm that no job needs, and that files keep above the site's size.
std::string left_grown_text(const NodeRecord& totals, const FileSystem& shm);

/// The jobs that hold anything here. The owner is 0 where the record is corrupt or missing.
std::vector<JobId> jobs_on_record(const Ledger& ledger);

/// Those whose first step has gone, and that nothing has shown to be running for `quiet`.
std::vector<JobId> possible_orphans(const Ledger& ledger, std::chrono::seconds quiet);

}  // namespace shmcheck
