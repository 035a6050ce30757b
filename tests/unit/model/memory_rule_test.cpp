#include "model/memory_rule.hpp"

#include "tests/unit/support.hpp"

namespace shmcheck {

TEST(MemoryRule, TheNodesKeyBeatsTheCpusEvenAsZero) {
  const auto both = memory_rule(GiB, MiB).value_or(MemoryRule{});
  EXPECT_EQ(both.size, GiB);
  EXPECT_FALSE(both.per_cpu);
  EXPECT_FALSE(memory_rule(0, MiB));
  EXPECT_FALSE(memory_rule(std::nullopt, std::nullopt));
  EXPECT_TRUE(memory_rule(std::nullopt, MiB).value_or(MemoryRule{}).per_cpu);
}

TEST(MemoryRule, APartitionsZeroForEachCpuCountsUntilSlurm2505) {
  const MemoryRule of_cluster{GiB};
  EXPECT_EQ(partition_default(memory_rule(std::nullopt, 0), of_cluster, 2411).size, 0U);
  EXPECT_EQ(partition_default(memory_rule(std::nullopt, 0), of_cluster, 2505).size, GiB);
  EXPECT_EQ(partition_default(memory_rule(0, std::nullopt), of_cluster, 2205).size, GiB);
  EXPECT_EQ(partition_default(memory_rule(MiB, std::nullopt), of_cluster, 2505).size, MiB);
}

}  // namespace shmcheck
