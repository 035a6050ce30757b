// What has been seen of a job's shared memory on a node.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/node.hpp"

namespace shmcheck {

/// One reading of the job's cgroup.
struct Sample {
  Bytes shared = 0;
  Bytes own = 0;  ///< the processes' anonymous memory
};

/// A file that processes share by mapping it.
struct MappedFile {
  std::string path;
  Bytes extent = 0;      ///< up to the last mapped byte
  std::string handle{};  ///< a path under /proc that reaches the file even when it is unlinked
};

/// Windows by their mapped size, which is what an MPI wants free however little it touches.
struct Mapped {
  Bytes in_memory = 0;
  Bytes on_disk = 0;
  std::uint32_t windows = 0;  ///< of more than a MiB
  bool movable = true;        ///< false where most of it is in files that no variable can move

  Bytes total() const { return in_memory + on_disk; }
};

/// `disk_directory` is empty for a job that has none.
Mapped sum_windows(const std::vector<MappedFile>& files, const std::string& disk_directory);

struct Usage {
  std::optional<Bytes> now{};   ///< none without a memory cgroup
  std::optional<Bytes> peak{};  ///< a lower bound, as it is sampled
  Bytes own_peak = 0;
  std::optional<Mapped> mapped{};  ///< the largest, where mappings were read at all
  std::optional<Sample> at_memory_kill{};
  std::optional<Store> filled{};  ///< a store that the job has filled, with windows yet to touch
  bool has_collapsed = false;     ///< most of that has since been freed

  void add(const Sample& sample);
  void add(const Mapped& seen);

  /// `held` is the job's part of the store's use, and `has_more` whether it may touch more there.
  void add(Store store, const FileSystem& fs, Bytes held, bool has_more);
};

bool is_full(const FileSystem& fs);

/// Quick at first, and slowing to Slurm's own accounting interval, so that a long job feels
/// nothing. It is `keen` where a full store, which lasts only moments, is the one sign of why ranks
/// died.
std::chrono::milliseconds sampling_pause(std::chrono::milliseconds age,
                                         std::chrono::seconds accounting_interval, bool keen);

}  // namespace shmcheck
