// What Gadget-4 asks of shared memory, from its parameter file.
#pragma once

#include <cstdint>
#include <string_view>

#include "model/bytes.hpp"

namespace shmcheck {

struct Gadget4 {
  Bytes max_mem_size = 0;

  /// Each rank's part of its one, non-contiguous window.
  Bytes per_rank() const { return max_mem_size + 64; }

  /// On several nodes, one rank on each only communicates.
  static std::uint32_t compute_ranks(std::uint32_t ranks, std::uint32_t nodes) {
    return nodes > 1 && ranks > 1 ? ranks - 1 : ranks;
  }
};

Result<Gadget4> parse_gadget4(std::string_view text, std::string_view file_name);

}  // namespace shmcheck
