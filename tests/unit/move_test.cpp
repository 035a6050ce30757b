#include "model/move.hpp"

#include "tests/unit/support.hpp"

namespace shmcheck {

class Moving : public testing::Test {
 protected:
  static ClusterNode node(const char* name, Bytes disk, const char* partition = "main") {
    return {name, 20, 2, 64 * GiB, disk, {partition}};
  }
  auto move() const { return plan_move(host, {job}, cluster); }

  std::vector<ClusterNode> cluster{node("a", 100 * MiB), node("b", 100 * MiB), node("c", GiB),
                                   node("d", 0), node("e", MiB, "other")};
  BatchHost host{"a",  {option("300M"), 2, 200 * MiB}, {}, 64 * MiB,
                 true, {{{"a", 2, 2, 200 * MiB}}}};
  QueuedJob job{.partitions = {"main"}, .excluded_nodes = {"z"}};
};

TEST_F(Moving, AvoidsEveryNodeKnownToBeTooSmallAndKeepsTheUsersList) {
  EXPECT_THAT(move().value(), ElementsAre(ElementsAre("a", "b", "z")));
}

TEST_F(Moving, NeverLeavesAJobPendingForEver) {
  job.node_count = 3;
  EXPECT_EQ(move().error(), Obstacle::no_node_left);
  job.restarts = 3;
  EXPECT_EQ(move().error(), Obstacle::too_many_requeues);
  job.required_nodes = {"a"};
  EXPECT_EQ(move().error(), Obstacle::required_node);
  job.may_requeue = false;
  EXPECT_EQ(move().error(), Obstacle::no_requeue);
}

TEST_F(Moving, AFittingHostAsksOnlyWherePeersNeedTheirDisk) {
  host.components = {{{"a", 2, 2, 200 * MiB}, {"b", 2, 2, GiB}}};
  EXPECT_FALSE(peers_are_in_doubt(host));
  host.components[0][1].memory = 200 * MiB;
  EXPECT_TRUE(peers_are_in_doubt(host));
  EXPECT_EQ(unfit_peers(host, cluster).at(0).name, "b");
}

TEST_F(Moving, AGuessAtOtherNodesShmNeverFailsAJob) {
  host.policy.grow = false;
  host.request = {option("300M,store=memory"), 2, GiB};
  EXPECT_THAT(move().value(), ElementsAre(ElementsAre("a", "z")));
}

}  // namespace shmcheck
