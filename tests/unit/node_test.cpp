// What is read of a node, from samples of the kernel's and Slurm's text.
#include <cstdlib>

#include "cli/input/site.hpp"
#include "node/cgroup.hpp"
#include "node/file_system.hpp"
#include "node/oom_log.hpp"
#include "node/topology.hpp"
#include "tests/unit/support.hpp"

namespace shmcheck {

TEST(Cgroup, FindsTheJobAndStepOnV1AndV2) {
  const auto v1 =
      find_step_cgroup("5:cpu,memory:/slurm/uid_1/job_7/step_0/task_0\n0::/system.slice\n").value();
  EXPECT_FALSE(v1.unified);
  EXPECT_EQ(v1.job, "/slurm/uid_1/job_7");
  const auto v2 =
      find_step_cgroup("0::/system.slice/slurmstepd.scope/sFK3A0/step_batch/slurm\n").value();
  EXPECT_TRUE(v2.unified);
  EXPECT_EQ(v2.step, "/system.slice/slurmstepd.scope/sFK3A0/step_batch");
  EXPECT_FALSE(find_step_cgroup("0::/system.slice/slurmd.service\n"));
}

TEST(FileSystem, ParallelFileSystemsAreNetworks) {
  for (const unsigned long magic : {0x6969UL, 0x0BD00BD0UL, 0x47504653UL, 0x19830326UL, 0xC36400UL,
                                    0xFF534D42UL, 0x65735546UL}) {
    EXPECT_EQ(kind_of_magic(magic), FileSystemKind::network) << magic;
  }
  EXPECT_EQ(kind_of_magic(0xEF53), FileSystemKind::disk);
}

TEST(Topology, GroupsThreadsByCore) {
  setenv("HWLOC_SYNTHETIC", "package:2 core:96 pu:2", 1);
  const auto cores = read_topology();
  unsetenv("HWLOC_SYNTHETIC");
  EXPECT_EQ(cores.size(), 192U);
  EXPECT_THAT(cores.back(), ElementsAre(382, 383));
}

TEST(OomLog, CountsOnlyThisStepsKillsSinceItStarted) {
  OomLog log("/job_7/step_1", std::chrono::microseconds(100));
  const auto kill = [&](const std::string& time, const std::string& cgroup) {
    log.read_record("6,1," + time + ",-;oom-kill:constraint=CONSTRAINT_MEMCG,task_memcg=" + cgroup +
                    ",task=a,pid=5");
    return log.read_record(
        "3,2,200,-;Killed process 5 (a) total-vm:9kB, anon-rss:2kB, file-rss:1kB, shmem-rss:8kB");
  };
  EXPECT_EQ(kill("200", "/slurm/job_7/step_1/task_0")->shared, 8 * KiB);
  EXPECT_FALSE(kill("200", "/slurm/job_7/step_10/task_0"));
  EXPECT_FALSE(kill("50", "/slurm/job_7/step_1"));
}

TEST_F(ScratchDirectory, SlurmConfFollowsDefaultsIncludesAndContinuations) {
  write("nodes.conf",
        "nodename=DEFAULT TmpDisk = 100 Sockets=2 CoresPerSocket=4 ThreadsPerCore=2\r\n"
        "NodeName=a[1-2] NodeHostname=h[8-9] \\\n  RealMemory=1000 # TmpDisk=1\n"
        "NodeName=b1 TmpDisk=\"200\" RealMemory=2000\n");
  const auto conf = SlurmConf::read(write("slurm.conf",
                                          "TmpFS=/s/%n\nDefMemPerCPU=5\nInclude nodes.conf\n"
                                          "PartitionName=big Nodes=b1 DefMemPerNode=7\n"))
                        .value();
  EXPECT_EQ(conf.tmp_disk("a2"), 100 * MiB);
  EXPECT_EQ(conf.tmp_disk("b1"), 200 * MiB);
  EXPECT_EQ(conf.tmp_fs(conf.node_name_of("h9"), "h9"), "/s/a2");
  EXPECT_EQ(typical_node(conf, "").cpus(), 16U);
  EXPECT_EQ(typical_node(conf, "big").memory, 2000 * MiB);
  EXPECT_EQ(read_scheduling(conf, "").default_memory_per_cpu, 5 * MiB);
  EXPECT_EQ(read_scheduling(conf, "big").default_memory_per_cpu, 0U);
}

}  // namespace shmcheck
