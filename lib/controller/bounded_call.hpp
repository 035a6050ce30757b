// libslurm waits about 20 s for a controller that is down, and takes no timeout.
#pragma once

#include <chrono>
#include <functional>
#include <string>

#include "node/files.hpp"

namespace shmcheck {

/// Runs `call` in a child process and returns its text. Throws Fault if it throws or is late.
std::string bounded_call(const std::function<std::string()>& call,
                         std::chrono::milliseconds patience);

// What any helper process needs.
std::pair<Fd, Fd> make_pipe();
pid_t fork_or_throw();
void die_after(std::chrono::milliseconds patience);

}  // namespace shmcheck
