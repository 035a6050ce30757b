// The node's cores and hardware threads.
#pragma once

#include <cstdint>
#include <vector>

namespace shmcheck {

/// For each core, the kernel's numbers of its hardware threads.
using Topology = std::vector<std::vector<unsigned>>;

/// Takes milliseconds, so it stays out of an ordinary launch.
Topology read_topology();

}  // namespace shmcheck
