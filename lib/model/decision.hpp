// Which store holds a job's windows on a node, if any does, and what the job then claims.
#pragma once

#include <cstdint>
#include <optional>

#include "model/footprint.hpp"
#include "model/job_option.hpp"
#include "model/node.hpp"
#include "model/site_policy.hpp"

namespace shmcheck {

struct Request {
  JobOption option;
  std::uint32_t ranks = 1;
  std::optional<Bytes> memory{};       ///< the job's on this node, where Slurm grants any
  std::optional<Bytes> limit{};        ///< a tighter one on this step, or a limit without a grant
  std::optional<Store> fixed_store{};  ///< by the job's first step on the node

  /// The option's, unless the store is fixed.
  StoreChoice store_choice() const;
};

bool is_checked(const JobOption& option, const SitePolicy& policy);

enum class Limit {
  job_memory,
  free_memory,
  shm_space,
  ceiling,
  shm_inodes,
  shm_read_only,
  disk_space,
  tmp_disk,
  disk_inodes,
  disk_read_only,
  no_disk,
};

/// The tightest bound on one kind of store.
struct Offer {
  Limit limit = Limit::job_memory;
  Bytes need = 0;
  Bytes has = unlimited;
  bool fits() const { return need <= has; }
};

struct Decision {
  std::optional<Store> store;  ///< none: the node is rejected
  bool busy = false;           ///< it would not be, but for other jobs' reservations
  bool checked = false;
  bool declared = false;
  Bytes asked = 0;  ///< the declared or guessed total of the windows
  Footprint footprint;
  Offer in_memory;
  Offer on_disk;
  Bytes room = 0;    ///< the free space that the job's /dev/shm is grown for
  Bytes usable = 0;  ///< how much the job can put in its store
  Claims claims;

  /// Whether the answer rests on the disk.
  bool weighs_disk() const {
    return checked && (store == Store::disk || !store || !in_memory.fits());
  }
};

Decision decide(const Request& request, const Node& node, const SitePolicy& policy);

/// Whether knowing how much of their reservations others have written could change the store.
bool written_matters(const Request& request, const Node& node, const SitePolicy& policy);

}  // namespace shmcheck
