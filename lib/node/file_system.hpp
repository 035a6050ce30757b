// The size and kind of a file system, and the node's mount table.
#pragma once

#include <string>
#include <vector>

#include "model/node.hpp"
#include "node/files.hpp"

namespace shmcheck {

constexpr const char* shm_path = "/dev/shm";

/// A path that is absent is `missing`. Whether it is writable is judged for this process.
FileSystem file_system_at(const std::string& path);
FileSystem file_system_of(const Fd& directory);

/// Whether a directory's mode lets a user in, and write there. It knows one group and no ACL, so
/// it doubts only where the group's bits refuse too.
bool lets_enter(const struct stat& directory, uid_t uid);
bool lets_write(const struct stat& directory, uid_t uid);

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

/// Of the mount that is visible at `path`.
std::string mount_options(const std::string& path);

}  // namespace shmcheck
