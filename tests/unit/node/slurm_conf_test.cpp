#include "node/slurm_conf.hpp"

#include "tests/unit/support.hpp"

namespace shmcheck {

class SlurmConfFiles : public ScratchDirectory {
 protected:
  SlurmConf read(std::string_view text) const {
    return SlurmConf::read(write("slurm.conf", text)).value();
  }
  std::string problem(std::string_view text) const { return read(text).problem().value_or("none"); }

  /// Includes that many files, one within the other. The last sets TmpFS.
  std::string nest(int depth) const {
    for (int level = 1; level <= depth; ++level) {
      write(std::to_string(level),
            level < depth ? fmt::format("Include {}\n", level + 1) : "TmpFS=/deep");
    }
    return "Include 1\n";
  }
};

TEST_F(SlurmConfFiles, FollowsDefaultsIncludesAndContinuations) {
  write("nodes.conf",
        "nodename=DEFAULT TmpDisk = 100 Sockets=2\r\n"
        "NodeName=a[1-2] NodeHostname=h[8-9] \\ # more\n  RealMemory=1000 # TmpDisk=1\n"
        "NodeName=b1 Tmp\\\nDisk=\"2k\"\n");
  const auto conf = read("TmpFS=/s\\#/%n\nInclude nodes.conf\n");
  EXPECT_EQ(conf.problem(), std::nullopt);
  EXPECT_EQ(conf.tmp_disk("a2"), 100 * MiB);
  EXPECT_EQ(value_of(conf.node("a2").value(), "realmemory"), "1000");
  EXPECT_EQ(conf.tmp_disk("b1"), 2048 * MiB);
  EXPECT_EQ(conf.tmp_fs(conf.node_name_of("h9"), "h9"), "/s#/a2");
}

TEST_F(SlurmConfFiles, AnIncludeTakesTheClustersNameInLowerCase) {
  write("mixed.conf", "TmpFS=/found\n");
  EXPECT_EQ(read("ClusterName=MiXed\nInclude %c.conf\n").setting("tmpfs"), "/found");
}

TEST_F(SlurmConfFiles, FindsANodeBetweenAdjacentBrackets) {
  const auto conf = read("NodeName=r[1-2][01-04] NodeHostname=h[1-8] TmpDisk=7\n");
  EXPECT_EQ(conf.tmp_disk("r203"), 7 * MiB);
  EXPECT_EQ(conf.node_name_of("h7"), "r203");
  EXPECT_FALSE(conf.node("r205"));
}

TEST_F(SlurmConfFiles, TheLastDefaultPartitionWins) {
  const auto conf =
      read("PartitionName=a Default=YES\nPartitionName=b Default=true\nPartitionName=c\n");
  EXPECT_EQ(value_of(conf.partition("").value(), "partitionname"), "b");
}

TEST_F(SlurmConfFiles, IncludesHaveLimitsThatAreNamed) {
  EXPECT_EQ(read(nest(16)).setting("tmpfs"), "/deep");
  EXPECT_THAT(problem(nest(17)), HasSubstr("depth of 16"));
  EXPECT_THAT(problem("Include slurm.conf\nInclude slurm.conf\n"),
              HasSubstr("line 1: 'slurm.conf' includes itself"));
  for (int level = 1; level <= 15; ++level) {
    write(std::to_string(level), fmt::format("Include {0}\nInclude {0}\nInclude {0}\n", level + 1));
  }
  write("16", "");
  EXPECT_THAT(problem("Include 1\n"), HasSubstr("1000 files"));
}

TEST_F(SlurmConfFiles, NamesWhatSlurmWouldRefuse) {
  EXPECT_THAT(problem("\nInclude absent.conf\n"), HasSubstr("line 2: cannot read"));
  EXPECT_THAT(problem("Include *.conf\n"), HasSubstr("no wildcards"));
  EXPECT_THAT(problem("NodeName=a RealMemory 5 CPUs=2\n"),
              HasSubstr("'RealMemory 5 CPUs=2' is not KEY=VALUE"));
  EXPECT_EQ(read("nonsense\nTmpFS=/x\\").setting("tmpfs"), "/x");
}

}  // namespace shmcheck
