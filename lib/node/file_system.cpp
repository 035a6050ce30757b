#include "node/file_system.hpp"

#include <linux/magic.h>
#include <mntent.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <memory>

#include "node/fault.hpp"

namespace shmcheck {

FileSystemKind kind_of_magic(unsigned long magic) {
  constexpr std::array<unsigned long, 15> network{
      NFS_SUPER_MAGIC, SMB_SUPER_MAGIC, AFS_SUPER_MAGIC, AFS_FS_MAGIC, V9FS_MAGIC,
      0x0BD00BD0,  // Lustre
      0x47504653,  // GPFS
      0x19830326,  // BeeGFS
      0x00C36400,  // Ceph
      0xFF534D42,  // CIFS
      0xFE534D42,  // SMB2
      0x65735546,  // FUSE
      0xAAD7AAEA,  // PanFS
      0x20030528,  // OrangeFS
      0x18031977,  // WekaFS
  };
  if (magic == TMPFS_MAGIC || magic == RAMFS_MAGIC) return FileSystemKind::memory;
  return std::ranges::find(network, magic) != network.end() ? FileSystemKind::network
                                                            : FileSystemKind::disk;
}

FileSystem file_system_of(const Fd& directory) {
  struct statfs status {};
  struct stat place {};
  if (fstatfs(directory.get(), &status) != 0 || fstat(directory.get(), &place) != 0) return {};
  const auto block = static_cast<Bytes>(status.f_bsize);
  FileSystem found{.kind = kind_of_magic(static_cast<std::uint32_t>(status.f_type)),
                   .size = times(status.f_blocks, block),
                   .free = times(status.f_bavail, block),
                   .free_inodes = status.f_files > 0 ? status.f_ffree : unlimited,
                   .writable = faccessat(directory.get(), ".", W_OK | X_OK, AT_EACCESS) == 0,
                   .executable = (status.f_flags & ST_NOEXEC) == 0,
                   .device = place.st_dev};
  // ramfs, and a tmpfs with size=0, have no limit and report no blocks.
  if (found.kind == FileSystemKind::memory && status.f_blocks == 0)
    found.size = found.free = unlimited;
  return found;
}

FileSystem file_system_at(const std::string& path) {
  return file_system_of(Fd(open(path.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC)));
}

bool lets_enter(const struct stat& directory, uid_t uid) {
  return uid == 0 ||
         (directory.st_mode & (directory.st_uid == uid ? S_IXUSR : S_IXGRP | S_IXOTH)) != 0;
}

bool lets_write(const struct stat& directory, uid_t uid) {
  return uid == 0 ||
         (directory.st_mode & (directory.st_uid == uid ? S_IWUSR : S_IWGRP | S_IWOTH)) != 0;
}

dev_t device_of(const std::string& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) throw_errno("find", path, "mount a tmpfs there");
  return status.st_dev;
}

ino_t own_mount_namespace() {
  constexpr const char* path = "/proc/thread-self/ns/mnt";
  struct stat status {};
  if (stat(path, &status) != 0) throw_errno("read", path, "mount /proc");
  return status.st_ino;
}

std::vector<Mount> mount_table() {
  constexpr const char* path = "/proc/thread-self/mounts";
  const auto close_table = [](FILE* table) { endmntent(table); };
  const std::unique_ptr<FILE, decltype(close_table)> table(setmntent(path, "re"));
  if (!table) throw_errno("read", path, "mount /proc");
  std::vector<Mount> mounts;
  mntent entry{};
  std::array<char, 4096> line{};
  while (getmntent_r(table.get(), &entry, line.data(), line.size()) != nullptr) {
    mounts.push_back({entry.mnt_dir, entry.mnt_type, entry.mnt_opts});
  }
  return mounts;
}

std::string mount_options(const std::string& path) {
  const auto real = real_path(path);
  std::string options;
  for (const auto& mounted : mount_table()) {
    if (mounted.path == real) options = mounted.options;
  }
  return options;
}

}  // namespace shmcheck
