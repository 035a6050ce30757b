// Asking the scheduler whether a job could run, since only it knows features, GRES and
// reservations.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "model/time.hpp"

namespace shmcheck {

/// Empty text is not part of the request.
struct Trial {
  std::uint32_t uid = 0;
  std::uint32_t gid = 0;
  std::string account{}, qos{}, partition{}, reservation{}, features{}, tres_per_node{},
      tres_per_job{};
  std::uint32_t nodes = 1;
  std::optional<std::uint32_t> minutes{}, tmp_disk{};
  std::optional<std::uint16_t> cpus_per_node{};
  std::optional<std::uint64_t> memory{};  ///< as Slurm encodes it
};

struct Prospect {
  bool has_nodes = true;  ///< false only where too few nodes suit the job
  std::optional<Time> start{};
};

/// It queues nothing, and takes as long as the controller does.
Prospect try_without(Trial trial, std::string excluded);

}  // namespace shmcheck
