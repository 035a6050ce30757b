// A tmpfs of a job's own, which its steps see at /dev/shm.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "store/shm_store.hpp"

namespace shmcheck {

/// Whether job_container/tmpfs or a namespace plugin holds a mount namespace for the job.
bool slurm_has_namespace(std::uint32_t job);

/// The site's tmpfs options, such as mpol=, noswap and huge=, with another size.
std::string private_options(std::string_view site_options, Bytes size);

/// Gives the calling thread, and what it forks, the job's store. `first` is saved if the job has
/// no record yet, so that no mount is ever without one.
void enter_private_store(const Host& host, const JobRecord& first);

/// Detaches the store. Its memory is freed when the returned descriptor closes, which takes a while
/// and so can wait until the lock is released.
[[nodiscard]] Fd detach_private_store(const Ledger& ledger, std::uint32_t job);

}  // namespace shmcheck
