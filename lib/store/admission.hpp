// Deciding on a job against the node as it is now, and making the room that the plan asks for.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "model/plan.hpp"
#include "node/memory.hpp"
#include "store/ledger.hpp"

namespace shmcheck {

struct Applicant {
  JobId id;
  pid_t stepd = 0;
  Bytes grant = 0;
  Request request;
  Memory memory;
  ShmOwner shm_owner = ShmOwner::node;
  std::string tmp_fs;
  std::function<Bytes()> read_tmp_disk;  ///< it parses slurm.conf, so only where the disk matters
};

struct Admission {
  Node node;
  Plan plan;
  Bytes site_size = 0;              ///< of /dev/shm, before any job grew it
  std::optional<JobRecord> record;  ///< none: rejected, or only a preview
};

/// Decides and changes nothing. `ledger` is null on a node without state.
Admission preview(const Ledger* ledger, const Applicant& applicant, const SitePolicy& policy);

/// Decides, reserves and resizes in one turn of the lock. A job that already has a record keeps
/// its store, and its claims only rise.
Admission admit(const Ledger& ledger, const Applicant& applicant, const SitePolicy& policy);

}  // namespace shmcheck
