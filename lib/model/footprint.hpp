// What a job's windows and transport segments take on one node.
#pragma once

#include <cstdint>

#include "model/bytes.hpp"
#include "model/mpis.hpp"

namespace shmcheck {

struct Windows {
  Bytes total = 0;  ///< over all ranks and windows, split evenly
  std::uint32_t count = 1;
  std::uint32_t ranks = 1;
  bool noncontiguous = false;  ///< alloc_shared_noncontig: each rank's part starts on a page
};

/// One window's backing file, as Open MPI's osc/sm component sizes it.
struct WindowFile {
  Bytes data = 0;
  Bytes overhead = 0;
  Bytes size() const { return data + overhead; }
};

struct Footprint {
  WindowFile file;
  Bytes windows = 0;    ///< all backing files
  Bytes transport = 0;  ///< apparent size of the ranks' message segments
  Bytes resident_transport = 0;

  /// Free space that a file system needs for the windows alone.
  Bytes window_space() const;
  /// A disk store also takes mpirun's session directory.
  Bytes disk_space() const { return window_space() + session_bytes; }
  Bytes space() const { return window_space() + transport; }
  Bytes memory() const { return windows + resident_transport; }
};

/// Open MPI creates a file only where this much is free.
constexpr Bytes with_margin(Bytes size) { return size + size / 20; }

Footprint footprint(const Windows& windows, Library library, Bytes page_size);

/// The free space without which ranks cannot start, wherever their windows are.
Bytes least_transport_space(const Footprint& footprint, std::uint32_t ranks);

}  // namespace shmcheck
