// DefMemPer* and MaxMemPer* of slurm.conf, as Slurm resolves them.
#pragma once

#include <optional>

#include "model/bytes.hpp"

namespace shmcheck {

/// A size on each node, or for each CPU.
struct MemoryRule {
  Bytes size = 0;  ///< 0 is all of the node's, but nothing for each CPU
  bool per_cpu = false;
};

/// From the two keys of a cluster or a partition. The node's beats the CPU's, and its 0 is no rule.
inline std::optional<MemoryRule> memory_rule(std::optional<Bytes> per_node,
                                             std::optional<Bytes> per_cpu) {
  if (per_node) return *per_node > 0 ? std::optional(MemoryRule{*per_node}) : std::nullopt;
  return per_cpu ? std::optional(MemoryRule{*per_cpu, true}) : std::nullopt;
}

inline MemoryRule partition_default(std::optional<MemoryRule> own, MemoryRule of_cluster,
                                    int release) {
  const bool skips_zero = release >= 2505;
  return own && (own->size > 0 || !skips_zero) ? *own : of_cluster;
}

}  // namespace shmcheck
