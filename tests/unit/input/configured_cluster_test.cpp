#include "cli/input/configured_cluster.hpp"

#include "tests/unit/support.hpp"

namespace shmcheck {

class ConfiguredCluster : public ScratchDirectory {
 protected:
  Result<SlurmCluster> read(std::string_view text, int release = 2605) const {
    return read_cluster(SlurmConf::read(write("slurm.conf", text)).value(), release);
  }
  NodeShape shape(const std::string& fields) const {
    return read("NodeName=n1 " + fields)->nodes.at(0).shape.value();
  }
};

TEST_F(ConfiguredCluster, ShapesHaveSlurmsDefaults) {
  EXPECT_EQ(shape("Procs=16"), (NodeShape{16, 1, 1, 1}));
  EXPECT_EQ(shape("CPUs=40 CoresPerSocket=10 ThreadsPerCore=2"), (NodeShape{2, 10, 2, 2}));
  EXPECT_EQ(shape("CPUs=20 Sockets=2 CoresPerSocket=10 ThreadsPerCore=2"),
            (NodeShape{2, 10, 1, 2}));
  EXPECT_EQ(shape("CPUs=7 Boards=2 SocketsPerBoard=2 CoresPerSocket=4"), (NodeShape{4, 4, 1, 1}));
  EXPECT_EQ(shape("CoresPerSocket=8 ThreadsPerCore=2 CoreSpecCount=3").cpus(), 10U);
  EXPECT_EQ(shape("CoresPerSocket=8 ThreadsPerCore=2 CpuSpecList=0-2,15").cpus(), 10U);
}

TEST_F(ConfiguredCluster, NodeSetsStandForTheirNodes) {
  const auto cluster =
      read(
          "NodeName=a[1-2] Feature=x\nNodeName=b[1-3]\nNodeName=c1 State=FUTURE\nNodeSet=s "
          "Feature=x Nodes=b1\nPartitionName=p Nodes=s,b3 Default=YES\n")
          .value();
  std::vector<std::string> names;
  const auto candidates = find_candidates({}, cluster, false).value();
  names.reserve(candidates.size());
  for (const auto& candidate : candidates) names.push_back(candidate.node->name);
  EXPECT_THAT(names, ElementsAre("a1", "a2", "b1", "b3"));
  EXPECT_EQ(cluster.nodes.size(), 5U);
}

TEST_F(ConfiguredCluster, APartitionsSettingsBeatTheClusters) {
  const auto cluster = read(
                           "DefMemPerCPU=5\nMaxMemPerCPU=9\nPartitionName=p DefMemPerNode=7 "
                           "SelectTypeParameters=CR_Socket\n")
                           .value();
  const Scheduling& own = cluster.partitions.at(0).scheduling;
  EXPECT_EQ(cluster.scheduling.default_memory.size, 5 * MiB);
  EXPECT_EQ(own.default_memory.size, 7 * MiB);
  EXPECT_FALSE(own.default_memory.per_cpu);
  EXPECT_EQ(own.most_memory.value().size, 9 * MiB);
  EXPECT_EQ(own.unit, Unit::socket);
  EXPECT_FALSE(own.grants_memory);
}

TEST_F(ConfiguredCluster, TheDefaultSelectorFollowsTheRelease) {
  EXPECT_EQ(read("", 2302)->scheduling.unit, Unit::node);
  EXPECT_EQ(read("", 2311)->scheduling.unit, Unit::core);
}

TEST_F(ConfiguredCluster, NamesSettingsThatAreNotCounted) {
  for (const std::string setting : {"JobSubmitPlugins=lua", "CliFilterPlugins=lua",
                                    "SelectType=select/cons_res", "MaxNodeCount=9"}) {
    EXPECT_THAT(read(setting)->uncounted, ElementsAre(HasSubstr(setting)));
  }
  for (const std::string setting :
       {"TopologyPlugin=topology/tree", "AccountingStorageEnforce=safe"}) {
    EXPECT_THAT(read(setting)->uncounted_in_spread, ElementsAre(HasSubstr(setting)));
  }
}

TEST_F(ConfiguredCluster, RefusesInAShortMessage) {
  EXPECT_THAT(refusal(read("NodeName=n[1-200000]")), HasSubstr("at most 100000 hosts"));
  EXPECT_THAT(refusal(read("NodeName=n[1-60000]\nNodeName=m[1-60000]")),
              HasSubstr("more than 100000 nodes"));
  EXPECT_THAT(refusal(read("NodeName=n1 RealMemory=64G")), HasSubstr("RealMemory is '64G'"));
  EXPECT_LT(refusal(read("NodeName=" + std::string(100'000, 'n'))).size(), 300U);
}

}  // namespace shmcheck
