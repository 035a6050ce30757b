// How much memory a request may get, before Slurm has chosen its partition.
#pragma once

#include <optional>
#include <vector>

#include "model/placement.hpp"

namespace shmcheck {

struct MemoryFlags {
  std::optional<Bytes> per_node{}, per_cpu{};  ///< 0 is all of a node's
  bool may_raise_default = false;              ///< a GPU or a submit plugin can bring more
  bool may_skip_cpus = false;                  ///< not every task is granted a CPU's memory
};

struct PartitionTerms {
  std::optional<Bytes> default_per_cpu{}, default_per_node{};  ///< 0 is all of a node's
  bool books_more = false;                                     ///< than the cores that tasks take
};

/// Whether the partitions' terms can change where the job is placed.
inline bool depends_on_partition(const Submission& job, const MemoryFlags& flags) {
  return !flags.per_node && job.option.size;
}

/// Fills in the job's memory. There are terms for each partition that it may get; an unknown
/// partition's have no default.
void bound_memory(Submission& job, const MemoryFlags& flags,
                  const std::vector<PartitionTerms>& partitions);

}  // namespace shmcheck
