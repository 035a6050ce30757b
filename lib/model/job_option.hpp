// The value of --shmcheck.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "model/bytes.hpp"

namespace shmcheck {

enum class StoreChoice { automatic, memory, disk };

struct JobOption {
  bool check = false;         ///< bare, or with a size, a window count or a store
  std::optional<Bytes> size;  ///< the total of the job's windows
  bool size_is_per_rank = false;
  std::uint32_t windows = 1;
  StoreChoice store = StoreChoice::automatic;
  bool private_shm = false;
  bool huge = false;
  std::optional<std::uint32_t> sync_every;
  bool offload = false;
  bool verbose = false;
  bool off = false;

  bool operator==(const JobOption&) const = default;
};

Result<JobOption> parse_job_option(std::string_view text);

/// The shortest text that reads as `option`, with its size rounded up to whole MiB.
std::string option_text(const JobOption& option);

/// The declared total for a node with `ranks` ranks.
std::optional<Bytes> declared_bytes(const JobOption& option, std::uint32_t ranks);

}  // namespace shmcheck
