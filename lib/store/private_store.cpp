#include "store/private_store.hpp"

#include <sched.h>
#include <sys/mount.h>
#include <unistd.h>

#include <algorithm>

#include "model/text.hpp"
#include "node/fault.hpp"

namespace shmcheck {
namespace {

std::string mount_point(const Ledger& ledger, std::uint32_t job) {
  return fmt::format("{}/shm.{}", ledger.path(), job);
}

/// It starts at the site's size, so that no job gets less than it would have had.
void mount_once(const Host& host, const JobRecord& first) {
  const auto place = mount_point(host.ledger, first.id.number);
  const auto site = mount_options(host.shm.path());
  const Lock held = host.ledger.lock();
  if (const Slot slot = host.ledger.slot(first.id.number, first.node); !slot.record) {
    host.ledger.save(slot.file, first);
  }
  if (mkdir(place.c_str(), S_IRWXU) != 0 && errno != EEXIST) {
    throw_errno("make", place, "check that /run is writable and has room");
  }
  if (device_of(place) != device_of(place + "/..")) return;
  const Bytes size = host.totals().site_size_given(host.shm.read().size);
  if (mount("shmcheck", place.c_str(), "tmpfs", host.shm.flags() | MS_NOSUID | MS_NODEV,
            private_options(site, size < unlimited ? size : 0).c_str()) != 0) {
    throw_errno("mount a tmpfs on", place, mount_cure);
  }
}

}  // namespace

bool slurm_has_namespace(std::uint32_t job) {
  const auto holder = fmt::format("/{}/.ns", job);
  return std::ranges::any_of(mount_table(), [&](const Mount& mounted) {
    return mounted.type == "nsfs" && contains(mounted.path, holder);
  });
}

std::string private_options(std::string_view site_options, Bytes size) {
  // The mount table also lists the flags, which mount(2) takes apart, and SELinux's remark.
  constexpr std::string_view no_options =
      ",rw,ro,sync,dirsync,mand,lazytime,nosuid,nodev,noexec,noatime,nodiratime,relatime,"
      "nosymfollow,idmapped,seclabel,size,";
  std::vector<std::string> options{fmt::format("size={}", size)};
  for (const auto option : split(site_options, ",")) {
    if (!contains(no_options, fmt::format(",{},", key_value(option).key)))
      options.emplace_back(option);
  }
  return join(options, ",");
}

void enter_private_store(const Host& host, const JobRecord& first) {
  mount_once(host, first);
  // As a slave, the namespace still receives the host's later mounts, such as autofs's.
  if (unshare(CLONE_NEWNS) != 0 || mount(nullptr, "/", nullptr, MS_REC | MS_SLAVE, nullptr) != 0 ||
      mount(mount_point(host.ledger, first.id.number).c_str(), host.shm.path().c_str(), nullptr,
            MS_BIND, nullptr) != 0) {
    throw_errno("give the step its own", host.shm.path(), mount_cure);
  }
}

Fd detach_private_store(const Ledger& ledger, std::uint32_t job) {
  const auto place = mount_point(ledger, job);
  Fd store(open(place.c_str(), O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
  if (!store) return store;
  umount2(place.c_str(), MNT_DETACH | UMOUNT_NOFOLLOW);
  // Other jobs' namespaces hold copies of the mount, and its memory, until the directory goes.
  if (rmdir(place.c_str()) != 0)
    throw_errno("remove", place, "unmount it, then run `shmcheck clean`");
  return store;
}

}  // namespace shmcheck
