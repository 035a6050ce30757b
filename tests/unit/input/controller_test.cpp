#include "cli/input/controller.hpp"

#include "tests/unit/support.hpp"

namespace shmcheck {

TEST(Controller, ItsAnswersMakeACluster) {
  const auto cluster =
      parse_cluster(
          "DefMemPerCPU = 1600\nJobDefaults = DefMemPerGPU=5\nJobSubmitPlugins = "
          "(null)\nMaxMemPerNode = UNLIMITED\n"
          "SelectType = select/cons_tres\nSelectTypeParameters = CR_CORE_MEMORY\nSLURM_VERSION = "
          "24.11.5\n",
          "PartitionName=p Default=YES MaxNodes=UNLIMITED Nodes=n1 OverSubscribe=EXCLUSIVE "
          "SelectTypeParameters=NONE DefMemPerNode=UNLIMITED\n",
          "NodeName=n1 CoresPerSocket=10 CPUEfctv=36 CPUTot=40 RealMemory=64000 Sockets=2 "
          "MemSpecLimit=4000 ThreadsPerCore=2 Reason=was RealMemory=1\n")
          .value();
  EXPECT_EQ(cluster.scheduling.release, 2411);
  EXPECT_EQ(cluster.scheduling.default_memory_per_gpu, 5 * MiB);
  const auto booked = book_on_cluster({}, cluster).value();
  EXPECT_EQ(booked.grant.ranks, 36U);
  EXPECT_EQ(booked.grant.memory, 57600 * MiB);
  EXPECT_THAT(booked.uncounted, IsEmpty());
  EXPECT_EQ(book_on_cluster({.memory = 0}, cluster)->grant.memory, 60000 * MiB);
}

TEST(Controller, ATrialIsReadAmongOtherMessages) {
  const TestAnswer trial = parse_trial(
      "sbatch: error: a setting is ignored\nsbatch: Job 7 to start at 3 Jan using 4 processors on "
      "nodes n[1-2] in partition main\n");
  EXPECT_EQ(trial.refusal, std::nullopt);
  EXPECT_EQ(trial.partition, "main");
  EXPECT_THAT(trial.nodes, ElementsAre("n1", "n2"));
  EXPECT_EQ(trial.cpus, 4U);
  EXPECT_EQ(parse_trial("sbatch: error: no\nallocation failure: Invalid account\n").refusal,
            "'allocation failure: Invalid account'");
}

}  // namespace shmcheck
