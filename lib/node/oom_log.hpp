// The kernel's account of out-of-memory kills. A dead job's windows are gone, but the kernel logs
// how much shared memory each victim held.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

#include "model/bytes.hpp"
#include "node/files.hpp"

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

  /// The next such kill that has been logged so far.
  std::optional<OomKill> next();

  /// Takes one /dev/kmsg record.
  std::optional<OomKill> read_record(std::string_view record);

 private:
  std::string cgroup_;
  std::chrono::microseconds since_;
  Fd log_;
  bool victim_is_ours_ = false;
};

}  // namespace shmcheck
