// A node as the controller, or slurm.conf, knows it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/bytes.hpp"

namespace shmcheck {

/// A node's figures as Slurm writes them, where 0 is "not set".
struct NodeSpec {
  std::string name;
  std::uint32_t sockets = 0;  ///< on all boards together
  std::uint32_t cores_per_socket = 0;
  std::uint32_t threads_per_core = 0;
  std::uint32_t cpus = 0;
  std::uint32_t effective_cpus = 0;  ///< less those set aside for the system
  Bytes real_memory = 0;
  Bytes system_memory = 0;  ///< MemSpecLimit
  Bytes tmp_disk = 0;
  std::vector<std::string> partitions{};
};

struct ClusterNode {
  std::string name;
  std::optional<std::uint32_t> cores{};  ///< that jobs can get
  std::uint32_t threads_per_core = 1;    ///< the CPUs that Slurm counts on each
  std::optional<Bytes> memory{};         ///< that jobs can get
  std::optional<Bytes> tmp_disk{};
  std::vector<std::string> partitions{};
};

/// The one reading of Slurm's figures, wherever they come from.
ClusterNode cluster_node(NodeSpec spec);

}  // namespace shmcheck
