#include "node/cgroup.hpp"

#include "tests/unit/support.hpp"

namespace shmcheck {

TEST(Cgroup, FindsTheJobAndStepOnV1AndV2) {
  const auto v1 =
      find_step_cgroup("5:cpu,memory:/slurm/uid_1/job_7/step_0/task_0\n0::/system.slice\n").value();
  EXPECT_EQ(v1.directory(v1.job), "/sys/fs/cgroup/memory/slurm/uid_1/job_7");
  const auto v2 =
      find_step_cgroup("0::/system.slice/slurmstepd.scope/sFK3A0/step_batch/slurm\n").value();
  EXPECT_EQ(v2.directory(v2.step),
            "/sys/fs/cgroup/system.slice/slurmstepd.scope/sFK3A0/step_batch/user");
  EXPECT_FALSE(find_step_cgroup("0::/system.slice/slurmd.service\n"));
}

TEST(Cgroup, CountsWhatLiesBeneathItOnV1AndV2) {
  const auto v1 =
      parse_sample("rss 1\nshmem 2\ntotal_rss_huge 9\ntotal_rss 3\ntotal_shmem 4\n").value();
  EXPECT_EQ(std::pair(v1.shared, v1.own), std::pair(4UL, 3UL));
  const auto v2 = parse_sample("anon 5\nshmem_thp 9\nshmem 6\ninactive_anon 9\n").value();
  EXPECT_EQ(std::pair(v2.shared, v2.own), std::pair(6UL, 5UL));
  EXPECT_FALSE(parse_sample(""));
}

}  // namespace shmcheck
