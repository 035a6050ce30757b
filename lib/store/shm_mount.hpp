// Resizing /dev/shm in place, and giving a job one of its own.
#pragma once

#include <cstdint>

#include "store/ledger.hpp"

namespace shmcheck {

/// Changes the size of the /dev/shm that this process sees, and keeps its other options.
void resize_shm(Bytes size);

/// Only for a /dev/shm that is the job's own.
void use_huge_pages();

/// Whether job_container/tmpfs or a namespace plugin holds a mount namespace for the job.
bool slurm_has_namespace(std::uint32_t job);

/// Gives the calling thread, and what it forks, the job's own tmpfs at /dev/shm.
void enter_private_shm(const Ledger& ledger, std::uint32_t job);

void remove_private_shm(const Ledger& ledger, std::uint32_t job);

}  // namespace shmcheck
