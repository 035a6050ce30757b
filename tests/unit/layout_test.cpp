// Ranks and memory: from a job's variables, and from its flags.
#include "model/layout.hpp"

#include "model/booking.hpp"
#include "tests/unit/support.hpp"

namespace shmcheck {

TEST(Layout, GivesEachNodeItsOwnRanks) {
  FakeEnvironment job{"SLURM_JOB_ID=7", "SLURM_JOB_NODELIST=n[1-3],x",
                      "SLURM_TASKS_PER_NODE=4(x2),3,1"};
  const auto layout = job_layout(job.view());
  EXPECT_EQ(ranks_in_layout(layout, "n2"), 4U);
  EXPECT_EQ(ranks_in_layout(layout, "n3"), 3U);
  EXPECT_EQ(ranks_in_layout(layout, "n4"), std::nullopt);
}

TEST(Layout, ASavedOneCountsOnlyForItsOwnJob) {
  FakeEnvironment job{"SLURM_JOB_ID=7", "SLURM_JOB_NODELIST=n1", "SLURM_TASKS_PER_NODE=1",
                      "SLURM_SHMCHECK_LAYOUT=7;n1=9;"};
  EXPECT_EQ(ranks_in_layout(job_layout(job.view()), "n1"), 9U);
  job.set("SLURM_JOB_ID", "77");
  EXPECT_EQ(ranks_in_layout(job_layout(job.view()), "n1"), 1U);
}

TEST(Layout, HeterogeneousComponentsHaveTheirOwnPlacements) {
  FakeEnvironment job{"SLURM_HET_SIZE=2", "SLURM_JOB_NODELIST_HET_GROUP_1=b[1-2]",
                      "SLURM_TASKS_PER_NODE_HET_GROUP_1=3,2",
                      "SLURM_JOB_CPUS_PER_NODE_HET_GROUP_1=4,2",
                      "SLURM_MEM_PER_CPU_HET_GROUP_1=100"};
  const auto second = read_placements(job.view()).at(1);
  EXPECT_EQ(second.at(0).memory, 400 * MiB);
  EXPECT_EQ(second.at(1).ranks, 2U);
}

TEST(Layout, WithoutOneACoreCountsOnceUnderNomultithread) {
  EXPECT_EQ(ranks_from_cpus(20, 2, 4), 10U);
  EXPECT_EQ(ranks_from_cpus(20, 1, 4), 5U);
  EXPECT_EQ(ranks_from_cpus(1, 1, 4), 1U);
}

namespace {

Grant grant(const Booking& booking) {
  return book(booking, {.default_memory_per_cpu = 1600 * MiB}, {"n1", 20, 2, 64000 * MiB});
}

}  // namespace

TEST(Booking, MemoryFollowsUsableCpusOnWholeCores) {
  EXPECT_EQ(grant({.tasks = 1, .cpus_per_task = 8, .threads_per_core = 1}).memory, 12800 * MiB);
  EXPECT_EQ(grant({.tasks = 1, .memory_per_cpu = 1000 * MiB}).memory, 2000 * MiB);
  EXPECT_EQ(grant({.memory = 0}).memory, 64000 * MiB);
  EXPECT_EQ(grant({.threads_per_core = 1, .exclusive = true}).memory, 32000 * MiB);
}

TEST(Booking, CountsTheFullestNode) {
  EXPECT_EQ(grant({.nodes = 2, .tasks = 30}).ranks, 28U);
  EXPECT_EQ(grant({.nodes = 2, .tasks = 30, .exclusive = true}).ranks, 15U);
  EXPECT_EQ(grant({.tasks = 100}).ranks, 40U);
  EXPECT_EQ(grant({.tasks = 100}).nodes, 3U);
}

TEST(Booking, KnowsWhatANodeCannotGive) {
  EXPECT_FALSE(grant({.tasks_per_node = 21, .threads_per_core = 1}).has_cpus);
  EXPECT_FALSE(grant({.memory = 64001 * MiB}).has_memory);
}

}  // namespace shmcheck
