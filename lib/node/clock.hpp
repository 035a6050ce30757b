// The two clocks: one that dates things as the kernel dates files, and one for patience.
#pragma once

#include <chrono>
#include <ctime>

#include "model/time.hpp"

namespace shmcheck {

using Deadline = std::chrono::steady_clock::time_point;

inline Deadline in(std::chrono::milliseconds time) {
  return std::chrono::steady_clock::now() + time;
}
inline bool has_passed(Deadline deadline) { return std::chrono::steady_clock::now() >= deadline; }

inline Time time_of(std::int64_t seconds, std::int64_t nanoseconds) {
  return Time(std::chrono::seconds(seconds) + std::chrono::nanoseconds(nanoseconds));
}

/// No file that is changed from now on bears an earlier time.
inline Time file_clock_now() {
  timespec now{};
  clock_gettime(CLOCK_REALTIME_COARSE, &now);
  return time_of(now.tv_sec, now.tv_nsec);
}

}  // namespace shmcheck
