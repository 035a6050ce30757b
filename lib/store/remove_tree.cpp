#include "store/remove_tree.hpp"

#include <unistd.h>

#include <cerrno>
#include <vector>

namespace shmcheck {
namespace {

/// A directory on the way down. Only the deepest is open, so depth costs no descriptors.
struct Level {
  std::string name;
  dev_t device;
  ino_t inode;
  std::vector<std::string> entries;
};

bool remove_empty(const Fd& parent, const std::string& name) {
  return unlinkat(parent.get(), name.c_str(), AT_REMOVEDIR) == 0 || errno == ENOENT;
}

/// Removes an empty directory, or opens a full one. A mount point fails with EBUSY, not ENOTEMPTY.
Fd remove_or_enter(const Fd& parent, const std::string& name, uid_t owner, dev_t device,
                   std::vector<Level>& levels) {
  if (remove_empty(parent, name) || (errno != ENOTEMPTY && errno != EEXIST)) return Fd();
  Fd directory = open_directory(parent, name);
  const auto status = status_of(directory, ".");
  if (!status || status->st_uid != owner || status->st_dev != device) return Fd();
  levels.push_back({name, status->st_dev, status->st_ino, list_directory(directory)});
  return directory;
}

}  // namespace

bool remove_tree(const Fd& parent, const std::string& name, uid_t owner, Deadline deadline) {
  const auto top = status_of(parent, name);
  if (!top) return errno == ENOENT;
  const auto home = status_of(parent, ".");
  if (!home || top->st_uid != owner || !S_ISDIR(top->st_mode)) return false;

  std::vector<Level> levels;
  Fd current = remove_or_enter(parent, name, owner, home->st_dev, levels);
  while (!levels.empty() && std::chrono::steady_clock::now() < deadline) {
    if (auto& entries = levels.back().entries; !entries.empty()) {
      const std::string entry = std::move(entries.back());
      entries.pop_back();
      if (unlinkat(current.get(), entry.c_str(), 0) == 0 || errno != EISDIR) continue;
      if (Fd below = remove_or_enter(current, entry, owner, home->st_dev, levels)) {
        current = std::move(below);
      }
      continue;
    }
    const std::string emptied = std::move(levels.back().name);
    levels.pop_back();
    if (levels.empty()) break;
    // If a process moved the directory meanwhile, ".." leads somewhere else.
    current = open_directory(current, "..");
    const auto above = status_of(current, ".");
    if (!above || above->st_dev != levels.back().device || above->st_ino != levels.back().inode) {
      return false;
    }
    remove_empty(current, emptied);
  }
  return remove_empty(parent, name);
}

}  // namespace shmcheck
