// What Gadget-4 asks of shared memory.
#pragma once

#include <cstdint>

#include "model/bytes.hpp"

namespace shmcheck {

struct Gadget4 {
  enum class Build {
    unknown,    ///< judged as the old style, which needs more
    old_style,  ///< one MPI window, and a check of /dev/shm's free space
    memfd,      ///< the default since January 2024, which makes no file
  };

  Bytes max_mem_size = 0;
  Build build = Build::unknown;

  /// Each rank's part of the old style's one, non-contiguous window.
  Bytes per_rank() const { return max_mem_size + 64; }

  /// What the old style wants free. On several nodes, one rank on each only communicates.
  Bytes own_check(std::uint32_t ranks, std::uint32_t nodes) const {
    return times(max_mem_size, nodes > 1 && ranks > 1 ? ranks - 1 : ranks);
  }
};

}  // namespace shmcheck
