#include "model/memory_bounds.hpp"

#include <algorithm>

namespace shmcheck {
namespace {

void take_defaults(Submission& job, const std::vector<PartitionTerms>& partitions) {
  const auto by_cpu = std::ranges::minmax(partitions, {}, &PartitionTerms::default_per_cpu);
  const auto by_node = std::ranges::minmax(partitions, {}, &PartitionTerms::default_per_node);
  if (by_cpu.min.default_per_cpu > 0U) {
    job.least_memory_per_cpu = by_cpu.min.default_per_cpu;
    job.most_memory_per_cpu = by_cpu.max.default_per_cpu;
  } else if (by_node.min.default_per_node == by_node.max.default_per_node) {
    job.memory = by_node.min.default_per_node;
  }
}

}  // namespace

void bound_memory(Submission& job, const MemoryFlags& flags,
                  const std::vector<PartitionTerms>& partitions) {
  job.memory = flags.per_node;
  if (!depends_on_partition(job, flags)) return;
  job.may_book_more |= std::ranges::any_of(partitions, &PartitionTerms::books_more);
  job.least_memory_per_cpu = job.most_memory_per_cpu = flags.per_cpu;
  if (flags.per_cpu == 0U) job.memory = 0;
  if (!flags.per_cpu) {
    take_defaults(job, partitions);
    if (flags.may_raise_default) job.most_memory_per_cpu = job.memory = std::nullopt;
  }
  if (flags.may_skip_cpus) job.least_memory_per_cpu.reset();
}

}  // namespace shmcheck
