// Walking and removing, as root, a tree that users fill and may change meanwhile.
#pragma once

#include <functional>
#include <string>

#include "model/bytes.hpp"
#include "node/clock.hpp"
#include "node/files.hpp"

namespace shmcheck {

struct FileInfo {
  std::uint64_t device = 0;
  std::uint64_t inode = 0;
  std::uint32_t owner = 0;
  std::uint32_t links = 0;
  bool is_directory = false;
  bool is_closed = false;  ///< a mount point, or unreadable: it is never entered
  Bytes size = 0;          ///< what it takes, not how long it is
  Time born{};             ///< its last change, where the file system keeps no birth time
  Time changed{};
  Time modified{};
};

/// Of what `path` leads to, without waking a network file system. None with errno set.
std::optional<FileInfo> inspect_target(const std::string& path);

struct Visit {
  const Fd& parent;
  std::uint64_t parent_inode;
  const std::string& name;
  const FileInfo& file;
  std::size_t depth;  ///< 0 for what the walk was started on
};

struct Visitor {
  /// True to enter a directory.
  std::function<bool(const Visit&)> meet;
  /// After all that an entered directory holds.
  std::function<void(const Fd& parent, const std::string& name)> leave{};
};

/// Visits `name` and what lies beneath it, at any depth. It follows no link and crosses no mount.
/// False where time ran out, or a directory was moved from under it.
bool walk_tree(const Fd& parent, const std::string& name, const Visitor& visitor,
               Deadline deadline);

/// Removes `name` and all in it that `may_go`. False where something is left.
bool remove_tree(const Fd& parent, const std::string& name,
                 const std::function<bool(const FileInfo&)>& may_go, Deadline deadline);

}  // namespace shmcheck
