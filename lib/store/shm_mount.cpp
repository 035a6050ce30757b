#include "store/shm_mount.hpp"

#include <sched.h>
#include <sys/mount.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "node/fault.hpp"
#include "node/file_system.hpp"

namespace shmcheck {
namespace {

constexpr std::string_view mount_cure =
    "let slurmd mount (CAP_SYS_ADMIN), or put grow=no on the site line";

/// A remount clears the flags that it is not given, except those for access times.
unsigned long shm_flags() {
  constexpr unsigned long st_nosymfollow = 0x2000;  // not in older C libraries
  constexpr unsigned long ms_nosymfollow = 0x100;
  constexpr std::array<std::pair<unsigned long, unsigned long>, 6> flags{{
      {ST_NOSUID, MS_NOSUID},
      {ST_NODEV, MS_NODEV},
      {ST_NOEXEC, MS_NOEXEC},
      {ST_SYNCHRONOUS, MS_SYNCHRONOUS},
      {ST_MANDLOCK, MS_MANDLOCK},
      {st_nosymfollow, ms_nosymfollow},
  }};
  struct statvfs status {};
  if (statvfs(shm_path, &status) != 0) throw_errno("read", shm_path, "mount a tmpfs there");
  unsigned long kept = 0;
  for (const auto& [reported, flag] : flags) kept |= (status.f_flag & reported) != 0 ? flag : 0;
  return kept;
}

void remount_shm(const std::string& option) {
  const auto remount = [flags = MS_REMOUNT | shm_flags()](const std::string& options) {
    return mount(nullptr, shm_path, nullptr, flags, options.c_str()) == 0;
  };
  // tmpfs keeps the options that a remount omits, but for noswap, where it refuses the remount.
  if (!remount(option) && !(errno == EINVAL && remount(option + ",noswap"))) {
    throw_errno("remount /dev/shm with", option, mount_cure);
  }
}

/// It starts at the site's size, so that no job gets less than it would have had.
void mount_once(const Ledger& ledger, const std::string& place) {
  const Fd held = ledger.lock();
  if (mkdir(place.c_str(), S_IRWXU) != 0 && errno != EEXIST) {
    throw_errno("make", place, "check that /run is writable and has room");
  }
  if (device_of(place) != device_of(place + "/..")) return;
  const auto options = fmt::format("mode=1777,size={}",
                                   ledger.node().site_size_given(file_system_at(shm_path).size));
  if (mount("shmcheck", place.c_str(), "tmpfs", shm_flags() | MS_NOSUID | MS_NODEV,
            options.c_str()) != 0) {
    throw_errno("mount a tmpfs on", place, mount_cure);
  }
}

}  // namespace

void resize_shm(Bytes size) { remount_shm(fmt::format("size={}", size)); }

void use_huge_pages() { remount_shm("huge=within_size"); }

bool slurm_has_namespace(std::uint32_t job) {
  const auto holder = fmt::format("/{}/.ns", job);
  return std::ranges::any_of(mount_table(), [&](const Mount& mounted) {
    return mounted.type == "nsfs" && mounted.path.find(holder) != std::string::npos;
  });
}

void enter_private_shm(const Ledger& ledger, std::uint32_t job) {
  const auto place = ledger.mount_point(job);
  mount_once(ledger, place);
  // As a slave, the namespace still receives the host's later mounts, such as autofs's.
  if (unshare(CLONE_NEWNS) != 0 || mount(nullptr, "/", nullptr, MS_REC | MS_SLAVE, nullptr) != 0 ||
      mount(place.c_str(), shm_path, nullptr, MS_BIND, nullptr) != 0) {
    throw_errno("give the step its own", shm_path, mount_cure);
  }
}

void remove_private_shm(const Ledger& ledger, std::uint32_t job) {
  const auto place = ledger.mount_point(job);
  umount2(place.c_str(), MNT_DETACH | UMOUNT_NOFOLLOW);
  // Other jobs' namespaces hold copies of the mount, and its memory, until the directory goes.
  if (rmdir(place.c_str()) != 0 && errno != ENOENT) {
    throw_errno("remove", place, "unmount it, then run `shmcheck clean`");
  }
}

}  // namespace shmcheck
