// The decision: one pure function from a request, a node and the site's policy to a plan.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "model/bytes.hpp"
#include "model/footprint.hpp"
#include "model/job_option.hpp"
#include "model/site_policy.hpp"

namespace shmcheck {

/// The values are part of the node state's format.
enum class Store { shm = 0, private_shm = 1, disk = 2 };
std::string_view store_name(Store store);

struct Request {
  JobOption option;
  std::uint32_t ranks = 1;
  Bytes memory = 0;         ///< the job's on this node; 0 where Slurm grants none
  Bytes limit = unlimited;  ///< a tighter bound on this step alone, or a limit without a grant
};

bool is_checked(const JobOption& option, const SitePolicy& policy);

enum class FileSystemKind { missing, memory, disk, network };

std::string_view kind_name(FileSystemKind kind);

struct FileSystem {
  FileSystemKind kind = FileSystemKind::missing;
  Bytes size = 0;
  Bytes free = 0;
  bool is_local() const { return kind == FileSystemKind::memory || kind == FileSystemKind::disk; }
  Bytes used() const { return minus(size, free); }
};

/// What jobs hold on a node.
struct Claims {
  Bytes room = 0;    ///< what the node's /dev/shm is kept large enough for
  Bytes memory = 0;  ///< reserved of its free memory
  Bytes shm = 0;     ///< reserved of a /dev/shm that cannot grow
  Bytes disk = 0;    ///< reserved of TmpFS

  Claims operator+(const Claims& other) const;
  Claims operator-(const Claims& other) const;
  bool operator==(const Claims&) const = default;
};

/// Whose the /dev/shm is that the job sees.
enum class ShmOwner { node, slurm_namespace, private_store };

struct Node {
  Bytes page_size = 4 * KiB;
  Bytes total_memory = 0;  ///< with swap
  Bytes free_memory = unlimited;
  FileSystem shm{};
  ShmOwner shm_owner = ShmOwner::node;
  FileSystem tmp{};
  Bytes tmp_disk = 0;  ///< Slurm's TmpDisk; 0 where it is not set
  Claims others{};
  Claims written{};  ///< the part of `others` that free space and free memory already lack
};

enum class Limit { job_memory, free_memory, shm_space, disk_space, tmp_disk, no_disk };

/// The tightest bound on one kind of store.
struct Offer {
  Limit limit = Limit::job_memory;
  Bytes need = 0;
  Bytes has = unlimited;
  bool fits() const { return need <= has && limit != Limit::no_disk; }
};

struct Plan {
  std::optional<Store> store;  ///< none: the node is rejected
  bool checked = false;
  bool declared = false;
  Bytes asked = 0;  ///< the declared or guessed total of the windows
  Footprint footprint;
  Offer in_memory;
  Offer on_disk;
  Bytes grow_to = 0;  ///< the size that /dev/shm must get; 0 where it is large enough
  Bytes usable = 0;   ///< how much the job can put in its store
  bool directory_on_disk = false;
  Claims claims;
};

Plan decide(const Request& request, const Node& node, const SitePolicy& policy);

/// The size for the node's /dev/shm once a job has ended, with `room` still claimed.
Bytes size_after_release(const FileSystem& shm, Bytes site_size, Bytes room);

}  // namespace shmcheck
