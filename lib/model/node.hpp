// A node as a decision sees it: its stores, and what other jobs hold of them.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "model/bytes.hpp"

namespace shmcheck {

enum class Store { shm, private_shm, disk };
std::string_view store_name(Store store);
std::optional<Store> store_named(std::string_view name);

enum class FileSystemKind { missing, memory, disk, network };
std::string_view kind_name(FileSystemKind kind);

struct FileSystem {
  FileSystemKind kind = FileSystemKind::missing;
  Bytes size = 0;
  Bytes free = 0;
  std::uint64_t free_inodes = unlimited;
  bool writable = true;  ///< for the job, at the path that was read
  bool executable = true;
  std::uint64_t device = 0;

  bool is_local() const { return kind == FileSystemKind::memory || kind == FileSystemKind::disk; }
  Bytes used() const { return minus(size, free); }
};

/// What jobs hold on a node.
struct Claims {
  Bytes room = 0;    ///< what the node's /dev/shm is kept large enough for
  Bytes memory = 0;  ///< reserved of its free memory
  Bytes shm = 0;     ///< reserved of all that its /dev/shm can hold
  Bytes disk = 0;    ///< reserved of a disk

  Claims operator+(const Claims& other) const;
  Claims operator-(const Claims& other) const;
  bool operator==(const Claims&) const = default;
};

/// Whose the /dev/shm is that the job sees.
enum class ShmOwner { node, slurm_namespace, private_store };

struct Node {
  Bytes page_size = 4 * KiB;
  Bytes total_memory = unlimited;
  Bytes free_memory = unlimited;
  FileSystem shm{};
  ShmOwner shm_owner = ShmOwner::node;
  Bytes ceiling = unlimited;  ///< the most that the job's /dev/shm grows to
  FileSystem disk{};
  std::optional<Bytes> tmp_disk{};  ///< Slurm's TmpDisk
  Claims others{};                  ///< of the disk, only those on this job's file system
  Claims written{};  ///< the part of `others` that free space and free memory already lack
};

}  // namespace shmcheck
