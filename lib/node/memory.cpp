#include "node/memory.hpp"

#include <sys/shm.h>
#include <unistd.h>

#include "model/text.hpp"
#include "node/fault.hpp"
#include "node/files.hpp"

namespace shmcheck {

Memory read_memory() {
  const auto text = read_file("/proc/meminfo");
  if (!text) throw_errno("read", "/proc/meminfo", "mount /proc");
  const auto field = [&](std::string_view label) -> Bytes {
    const auto at = text->find(label);
    if (at == std::string::npos) {
      throw Fault(fmt::format("/proc/meminfo lacks {} use Linux 3.14 or later", trim(label)));
    }
    const auto rest = std::string_view(*text).substr(at + label.size());
    return to_number(trim(rest.substr(0, rest.find('k')))).value_or(0) * KiB;
  };
  return {.total = field("MemTotal:"),
          .available = field("\nMemAvailable:"),
          .page_size = static_cast<Bytes>(sysconf(_SC_PAGESIZE))};
}

std::optional<Segments> read_segments() {
  shminfo limits{};
  shm_info use{};
  if (shmctl(0, IPC_INFO, reinterpret_cast<shmid_ds*>(&limits)) < 0 ||
      shmctl(0, SHM_INFO, reinterpret_cast<shmid_ds*>(&use)) < 0) {
    return std::nullopt;
  }
  const auto page = static_cast<Bytes>(sysconf(_SC_PAGESIZE));
  return Segments{static_cast<std::uint64_t>(use.used_ids), limits.shmmni, times(use.shm_tot, page),
                  times(limits.shmall, page), std::min<Bytes>(limits.shmmax, unlimited)};
}

bool tmpfs_can_use_huge_pages() {
  // Only "deny" overrides a mount's own option; "never" is about anonymous shared memory.
  const auto setting = read_file("/sys/kernel/mm/transparent_hugepage/shmem_enabled");
  return setting && setting->find("[deny]") == std::string::npos;
}

}  // namespace shmcheck
