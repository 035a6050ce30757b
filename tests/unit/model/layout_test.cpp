#include "model/layout.hpp"

#include "tests/unit/support.hpp"

namespace shmcheck {

TEST(Layout, GivesEachNodeItsOwnRanks) {
  FakeEnvironment job{"SLURM_JOB_ID=7", "SLURM_JOB_NODELIST=n[1-3],x",
                      "SLURM_TASKS_PER_NODE=4(x2),3,1"};
  const auto layout = job_layout(job.view());
  EXPECT_EQ(share_in_layout(layout, "n2")->ranks, 4U);
  EXPECT_EQ(share_in_layout(layout, "n3")->ranks, 3U);
  EXPECT_FALSE(share_in_layout(layout, "n4"));
}

TEST(Layout, ASavedOneCountsOnlyForItsOwnJob) {
  FakeEnvironment job{"SLURM_JOB_ID=7", "SLURM_JOB_NODELIST=n1", "SLURM_TASKS_PER_NODE=1",
                      "SLURM_SHMCHECK_LAYOUT=7;n1=9;"};
  EXPECT_EQ(share_in_layout(job_layout(job.view()), "n1")->ranks, 9U);
  job.set("SLURM_JOB_ID", "77");
  EXPECT_EQ(share_in_layout(job_layout(job.view()), "n1")->ranks, 1U);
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

}  // namespace shmcheck
