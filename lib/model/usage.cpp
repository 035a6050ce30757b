#include "model/usage.hpp"

#include "model/mpis.hpp"

namespace shmcheck {

Mapped sum_windows(const std::vector<MappedFile>& files, const std::string& disk_directory) {
  Mapped sum;
  Bytes fixed = 0;
  // Its name is random, and the path to it differs inside containers.
  const auto disk_name = disk_directory.substr(disk_directory.rfind('/') + 1) + "/";
  for (const auto& file : files) {
    const Segment segment = segment_at(file.path);
    if (segment == Segment::transport) continue;
    const bool on_disk = !disk_directory.empty() && file.path.find(disk_name) != std::string::npos;
    const bool in_memory = file.path.starts_with("/dev/shm/") || file.path.starts_with("/memfd:") ||
                           file.path.starts_with("/SYSV") || file.path.starts_with("/dev/zero");
    if (!on_disk && !in_memory) continue;
    (on_disk ? sum.on_disk : sum.in_memory) += file.extent;
    if (file.extent > MiB) ++sum.windows;
    if (in_memory && segment == Segment::other) fixed += file.extent;
  }
  sum.movable = fixed <= sum.total() / 2;
  return sum;
}

void Usage::add(const Sample& sample) {
  now = sample.shared;
  peak = std::max(peak.value_or(0), sample.shared);
  own_peak = std::max(own_peak, sample.own);
}

void Usage::add(const Mapped& seen) {
  if (!mapped || seen.total() > mapped->total()) mapped = seen;
}

void Usage::add(Store store, const FileSystem& fs, Bytes held, bool has_more) {
  if (is_full(fs) && has_more && held >= fs.used() / 2) filled = store;
  if (filled == store && fs.free >= fs.size / 4) has_collapsed = true;
}

bool is_full(const FileSystem& fs) { return fs.is_local() && fs.free < MiB / 4; }

std::chrono::milliseconds sampling_pause(std::chrono::milliseconds age,
                                         std::chrono::seconds accounting_interval, bool keen) {
  using std::chrono::milliseconds;
  return std::clamp<milliseconds>(age / (keen ? 256 : 16), milliseconds(keen ? 3 : 20),
                                  std::max(accounting_interval, std::chrono::seconds(1)));
}

}  // namespace shmcheck
