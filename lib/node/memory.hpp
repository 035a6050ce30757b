// The node's memory, as the kernel reports it.
#pragma once

#include "model/bytes.hpp"

namespace shmcheck {

struct Memory {
  Bytes total = 0;
  Bytes swap = 0;
  Bytes available = 0;
  Bytes shared = 0;  ///< in all tmpfs mounts and shared segments
  Bytes page_size = 0;
};

Memory read_memory();

/// Whether a tmpfs mounted with huge= gets huge pages.
bool tmpfs_can_use_huge_pages();

}  // namespace shmcheck
