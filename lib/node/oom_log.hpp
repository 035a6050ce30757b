// The kernel's account of out-of-memory kills. A dead job's windows are gone, but the kernel logs
// how much shared memory each victim held.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "model/bytes.hpp"

namespace shmcheck {

struct OomKill {
  Bytes shared = 0;
  Bytes anonymous = 0;
};

class OomLog {
 public:
  /// Only kills in `cgroup`, or beneath it, after `since` on the monotonic clock.
  OomLog(std::string cgroup, std::chrono::microseconds since)
      : cgroup_(std::move(cgroup)), since_(since) {}

  /// Those that the kernel still has on record.
  std::vector<OomKill> kills();

  /// Takes one /dev/kmsg record.
  std::optional<OomKill> read_record(std::string_view record);

 private:
  std::string cgroup_;
  std::chrono::microseconds since_;
  bool victim_is_ours_ = false;
};

}  // namespace shmcheck
