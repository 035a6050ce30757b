// The size and kind of a file system, and the node's mount table.
#pragma once

#include <string>
#include <vector>

#include "model/plan.hpp"

namespace shmcheck {

constexpr const char* shm_path = "/dev/shm";

/// A path that is absent or read-only is `missing`.
FileSystem file_system_at(const std::string& path);

FileSystemKind kind_of_magic(unsigned long magic);

/// Tells one mounted file system from another.
dev_t device_of(const std::string& path);

ino_t own_mount_namespace();

struct Mount {
  std::string path;
  std::string type;
  std::string options;
};

/// In mount order, so that of two on one path the later is the visible one.
std::vector<Mount> mount_table();

}  // namespace shmcheck
