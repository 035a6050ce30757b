#include "store/shm_store.hpp"

#include <sys/mount.h>
#include <sys/statvfs.h>

#include <algorithm>
#include <array>

#include "node/clock.hpp"
#include "node/fault.hpp"

namespace shmcheck {
namespace {

/// A full /run must not keep /dev/shm from being put back.
void save_if_possible(const Ledger& ledger, const NodeRecord& totals) {
  try {
    ledger.save(totals);
  } catch (const Fault& fault) {
    ledger.log(fault.what());
  }
}

/// The room of a job with a corrupt record is unknown, so the old sums stand while it runs.
NodeRecord recounted(NodeRecord totals, const std::vector<Slot>& slots) {
  if (std::ranges::any_of(slots, &Slot::is_corrupt)) return totals;
  totals.claims = {};
  totals.disks.clear();
  for (const auto& slot : slots) totals.add(*slot.record);
  return totals;
}

}  // namespace

unsigned long ShmMount::flags() const {
  constexpr unsigned long st_nosymfollow = 0x2000;  // not in older C libraries
  constexpr unsigned long ms_nosymfollow = 0x100;
  constexpr std::array<std::pair<unsigned long, unsigned long>, 9> names{{
      {ST_RDONLY, MS_RDONLY},
      {ST_NOSUID, MS_NOSUID},
      {ST_NODEV, MS_NODEV},
      {ST_NOEXEC, MS_NOEXEC},
      {ST_SYNCHRONOUS, MS_SYNCHRONOUS},
      {ST_MANDLOCK, MS_MANDLOCK},
      {ST_NOATIME, MS_NOATIME},
      {ST_NODIRATIME, MS_NODIRATIME},
      {st_nosymfollow, ms_nosymfollow},
  }};
  struct statvfs status {};
  if (statvfs(path_.c_str(), &status) != 0) throw_errno("read", path_, "mount a tmpfs there");
  unsigned long kept = 0;
  if ((status.f_flag & (ST_RELATIME | ST_NOATIME)) == 0) kept = MS_STRICTATIME;
  for (const auto& [reported, flag] : names) kept |= (status.f_flag & reported) != 0 ? flag : 0;
  return kept;
}

void ShmMount::remount(const std::string& option) const {
  // A remount clears the flags that it is not given.
  const auto attempt = [&, kept = MS_REMOUNT | flags()](const std::string& options) {
    return mount(nullptr, path_.c_str(), nullptr, kept, options.c_str()) == 0;
  };
  // tmpfs keeps the options that a remount omits, but for noswap, where it refuses the remount.
  if (!attempt(option) && !(errno == EINVAL && attempt(option + ",noswap"))) {
    throw_errno(fmt::format("remount {} with", path_), option, mount_cure);
  }
}

void ShmMount::resize(Bytes size) const { remount(fmt::format("size={}", size)); }

std::uint64_t Host::node_device() const {
  const std::uint64_t seen = shm.read().device;
  const auto slurmd = ledger.noted_slurmd().value_or(SlurmdNote{.shm = seen});
  return slurmd.shm == seen || slurmd.mount_namespace == own_mount_namespace() ? seen : slurmd.shm;
}

void settle_shm(const Host& host, Growth growth, bool recounts) {
  const bool is_in_reach = host.sees_node_shm() && host.shm.read().kind == FileSystemKind::memory;
  const Lock held = host.ledger.lock();
  const NodeRecord before = host.totals();
  NodeRecord totals = recounts ? recounted(before, host.ledger.slots()) : before;
  if (is_in_reach) {
    const FileSystem shm = host.shm.read();
    const Resize resize = plan_resize(totals, shm, growth, file_clock_now());
    totals = resize.totals;
    if (resize.size) {
      save_if_possible(host.ledger, totals);
      host.shm.resize(*resize.size);
      totals.previous_size.reset();
      save_if_possible(host.ledger, totals);
      if (resize.restores) host.ledger.log(restored_text(shm.size, *resize.size));
      return;
    }
  }
  if (totals != before) save_if_possible(host.ledger, totals);
}

std::string restored_text(Bytes found, Bytes size) {
  return fmt::format(
      "something remounted /dev/shm with {} while jobs had room there; it is {} again until they "
      "end",
      format_size(found), format_size(size));
}

}  // namespace shmcheck
