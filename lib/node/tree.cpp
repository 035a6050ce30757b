#include "node/tree.hpp"

#include <sys/sysmacros.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <vector>

namespace shmcheck {
namespace {

std::optional<FileInfo> inspect(int parent, const char* name, int flags) {
  struct statx status {};
  if (statx(parent, name, flags | AT_NO_AUTOMOUNT | AT_STATX_DONT_SYNC,
            STATX_BASIC_STATS | STATX_BTIME, &status) != 0) {
    return std::nullopt;
  }
  const auto time = [](const statx_timestamp& stamp) {
    constexpr std::int64_t latest = std::int64_t{1}
                                    << 33;  // a user can set any, and it must not wrap
    return time_of(std::clamp<std::int64_t>(stamp.tv_sec, 0, latest), stamp.tv_nsec);
  };
  return FileInfo{
      .device = makedev(status.stx_dev_major, status.stx_dev_minor),
      .inode = status.stx_ino,
      .owner = status.stx_uid,
      .links = status.stx_nlink,
      .is_directory = S_ISDIR(status.stx_mode),
      .size = times(status.stx_blocks, 512),
      .born = time((status.stx_mask & STATX_BTIME) != 0 ? status.stx_btime : status.stx_ctime),
      .changed = time(status.stx_ctime),
      .modified = time(status.stx_mtime)};
}

Fd open_place(const Fd& parent, const char* name) {
  return Fd(openat(parent.get(), name, O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
}

/// "." can never be renamed, but the kernel first refuses to cross a mount. Unlike a comparison of
/// devices, that also finds a bind mount.
bool is_same_mount(const Fd& a, const Fd& b) {
  return renameat(a.get(), ".", b.get(), ".") != 0 && errno == EBUSY;
}

/// A directory on the way down. Only the deepest is open, so depth costs no descriptors.
struct Level {
  std::string name;
  std::uint64_t inode;
  std::vector<std::string> entries;
};

class Walk {
 public:
  Walk(const Fd& top, const Visitor& visitor) : top_(top), visitor_(visitor) {}

  bool run(const std::string& name, Deadline deadline) {
    const auto top = inspect(top_.get(), "", AT_EMPTY_PATH);
    if (!top) return false;
    device_ = top->device;
    visit(top_, top->inode, name);
    while (!levels_.empty()) {
      if (has_passed(deadline)) return false;
      if (auto& entries = levels_.back().entries; !entries.empty()) {
        const std::string entry = std::move(entries.back());
        entries.pop_back();
        visit(current_, levels_.back().inode, entry);
      } else if (!climb()) {
        return false;
      }
    }
    return true;
  }

 private:
  void visit(const Fd& parent, std::uint64_t parent_inode, const std::string& name) {
    auto file = inspect(parent.get(), name.c_str(), AT_SYMLINK_NOFOLLOW);
    if (!file && errno == ENOENT) return;
    Fd directory;
    if (file && file->is_directory) {
      // Read again through the descriptor, so that what is judged is what is entered.
      directory = open_place(parent, name.c_str());
      file = inspect(directory.get(), "", AT_EMPTY_PATH);
    }
    if (!file) file = FileInfo{.is_closed = true};
    file->is_closed |= file->device != device_ || (directory && !is_same_mount(parent, directory));
    if (!visitor_.meet({parent, parent_inode, name, *file, levels_.size()})) return;
    if (!directory || file->is_closed) return;
    auto entries = list_directory(directory);
    if (!entries) {
      file->is_closed = true;
      visitor_.meet({directory, file->inode, ".", *file, levels_.size() + 1});
      return;
    }
    levels_.push_back({name, file->inode, std::move(*entries)});
    current_ = std::move(directory);
  }

  bool climb() {
    const std::string name = std::move(levels_.back().name);
    levels_.pop_back();
    if (!levels_.empty()) {
      // If a process moved the directory meanwhile, ".." leads somewhere else.
      current_ = open_place(current_, "..");
      const auto above = inspect(current_.get(), "", AT_EMPTY_PATH);
      if (!above || above->device != device_ || above->inode != levels_.back().inode) return false;
    }
    if (visitor_.leave) visitor_.leave(levels_.empty() ? top_ : current_, name);
    return true;
  }

  const Fd& top_;
  const Visitor& visitor_;
  std::uint64_t device_ = 0;
  std::vector<Level> levels_;
  Fd current_;
};

}  // namespace

std::optional<FileInfo> inspect_target(const std::string& path) {
  return inspect(AT_FDCWD, path.c_str(), 0);
}

bool walk_tree(const Fd& parent, const std::string& name, const Visitor& visitor,
               Deadline deadline) {
  return Walk(parent, visitor).run(name, deadline);
}

bool remove_tree(const Fd& parent, const std::string& name,
                 const std::function<bool(const FileInfo&)>& may_go, Deadline deadline) {
  const auto meet = [&](const Visit& visit) {
    if (visit.file.is_closed || !may_go(visit.file)) return false;
    if (!visit.file.is_directory) unlinkat(visit.parent.get(), visit.name.c_str(), 0);
    return true;
  };
  const auto leave = [](const Fd& above, const std::string& emptied) {
    unlinkat(above.get(), emptied.c_str(), AT_REMOVEDIR);
  };
  walk_tree(parent, name, {meet, leave}, deadline);
  return !status_of(parent, name) && errno == ENOENT;
}

}  // namespace shmcheck
