// Judging a node from what the controller knows of it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "model/plan.hpp"

namespace shmcheck {

struct ClusterNode {
  std::string name;
  std::uint32_t cores = 0;  ///< 0 where unknown
  std::uint32_t threads_per_core = 1;
  Bytes memory = 0;    ///< RealMemory; 0 where unknown
  Bytes tmp_disk = 0;  ///< 0 where it is not set
  std::vector<std::string> partitions{};

  std::uint32_t cpus() const { return cores * threads_per_core; }
};

/// The node when idle, with a /dev/shm of `shm_size`. An unset TmpDisk is given the benefit of
/// the doubt.
Node idle_node(const ClusterNode& node, Bytes shm_size);

}  // namespace shmcheck
