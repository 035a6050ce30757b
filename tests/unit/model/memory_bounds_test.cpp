#include "model/memory_bounds.hpp"

#include "tests/unit/support.hpp"

namespace shmcheck {
namespace {

Submission bounded(const MemoryFlags& flags, const std::vector<PartitionTerms>& partitions) {
  Submission job{.option = option("600M")};
  bound_memory(job, flags, partitions);
  return job;
}

}  // namespace

TEST(MemoryBounds, TheUsersFlagsBeatTheDefaults) {
  EXPECT_EQ(bounded({.per_node = GiB}, {}).memory, GiB);
  EXPECT_EQ(bounded({.per_cpu = GiB}, {{.default_per_cpu = MiB}}).most_memory_per_cpu, GiB);
  EXPECT_EQ(bounded({.per_cpu = 0}, {{}}).memory, 0U);
}

TEST(MemoryBounds, SeveralPartitionsGiveARange) {
  const auto job = bounded({}, {{.default_per_cpu = GiB}, {.default_per_cpu = MiB}});
  EXPECT_EQ(job.least_memory_per_cpu, MiB);
  EXPECT_EQ(job.most_memory_per_cpu, GiB);
  EXPECT_EQ(bounded({}, {{.default_per_node = GiB}, {.default_per_node = GiB}}).memory, GiB);
}

TEST(MemoryBounds, DefaultsOfTwoKindsOrOfAnUnknownPartitionBoundNothing) {
  for (const PartitionTerms& other : {PartitionTerms{}, PartitionTerms{.default_per_node = MiB}}) {
    for (const auto& one : {PartitionTerms{.default_per_cpu = GiB}, {.default_per_node = GiB}}) {
      const auto job = bounded({}, {one, other});
      EXPECT_FALSE(job.memory || job.least_memory_per_cpu || job.most_memory_per_cpu);
    }
  }
}

TEST(MemoryBounds, AGpuLiftsTheUpperBoundAndOvercommitTheLower) {
  const PartitionTerms terms{.default_per_cpu = GiB, .books_more = true};
  const auto with_gpu = bounded({.may_raise_default = true}, {terms});
  EXPECT_EQ(with_gpu.least_memory_per_cpu, GiB);
  EXPECT_FALSE(with_gpu.most_memory_per_cpu);
  EXPECT_TRUE(with_gpu.may_book_more);
  EXPECT_FALSE(bounded({.may_skip_cpus = true}, {terms}).least_memory_per_cpu);
}

}  // namespace shmcheck
