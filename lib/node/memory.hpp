// The node's memory, as the kernel reports it.
#pragma once

#include "model/bytes.hpp"

namespace shmcheck {

struct Memory {
  Bytes total = 0;
  Bytes available = 0;
  Bytes page_size = 0;
};

Memory read_memory();

/// The SysV shared-memory segments of this IPC namespace, and the kernel's limits on them.
struct Segments {
  std::uint64_t count = 0;
  std::uint64_t most = 0;
  Bytes size = 0;
  Bytes most_size = 0;     ///< of all together
  Bytes largest_size = 0;  ///< of one
};
std::optional<Segments> read_segments();

/// Whether a tmpfs mounted with huge= gets huge pages.
bool tmpfs_can_use_huge_pages();

}  // namespace shmcheck
