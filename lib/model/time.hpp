// Moments on the wall clock, as files, processes and jobs are dated.
#pragma once

#include <chrono>

namespace shmcheck {

using Time = std::chrono::system_clock::time_point;

}  // namespace shmcheck
