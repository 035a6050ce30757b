// libslurm waits about 20 s for a controller that is down, and takes no timeout.
#pragma once

#include <chrono>
#include <functional>
#include <string>

namespace shmcheck {

/// Runs `call` in a child process and returns its text. Throws Fault if it throws or is late.
std::string bounded_call(const std::function<std::string()>& call,
                         std::chrono::milliseconds patience);

}  // namespace shmcheck
