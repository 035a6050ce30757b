#include "model/move.hpp"

#include "tests/unit/support.hpp"

namespace shmcheck {

class Moving : public testing::Test {
 protected:
  static ClusterNode node(const char* name, std::optional<Bytes> tmp_disk,
                          const char* partition = "main") {
    return {.name = name,
            .cores = 20,
            .threads_per_core = 2,
            .memory = 64 * GiB,
            .tmp_disk = tmp_disk,
            .partitions = {partition}};
  }
  auto move() const { return plan_move(host, {job}, cluster); }
  Departure depart(std::optional<Time> start) const {
    return plan_departure(move().value(), job.note, {}, start, at(1000));
  }

  std::vector<ClusterNode> cluster{node("a", GiB), node("b", 100 * MiB), node("c", GiB),
                                   node("d", std::nullopt), node("e", MiB, "other")};
  BatchHost host{
      "a", {option("300M"), 2, 200 * MiB}, {}, Standing::too_small, {{{"a", 2, 2, 200 * MiB}}}};
  QueuedJob job{.partitions = {"main"}, .excluded_nodes = {"z"}};
};

TEST_F(Moving, AvoidsEveryNodeKnownToBeTooSmallAndKeepsTheUsersList) {
  EXPECT_THAT(move()->exclusions, ElementsAre(ElementsAre("a", "b", "z")));
  EXPECT_EQ(depart({}).note->event, Event::moved);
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

TEST_F(Moving, WaitsUseUpNoRequeues) {
  job.restarts = 50;
  job.note->waits = 48;
  EXPECT_TRUE(move());
  host.standing = Standing::busy;
  job.note->waits = 0;
  EXPECT_EQ(depart({}).note->waits, 1U);
}

TEST_F(Moving, ABusyNodeIsLeftOnlyForOneThatWouldStartTheJobAtOnce) {
  host.standing = Standing::busy;
  EXPECT_THAT(depart(at(1000)).exclusions, ElementsAre(ElementsAre("a", "b", "z")));
  EXPECT_EQ(depart(at(1000)).note->busy_nodes, "a");
  EXPECT_TRUE(depart(at(5000)).waits);
  job.note.reset();  // nothing could remember that it was only busy
  EXPECT_TRUE(depart(at(1000)).waits);
}

TEST_F(Moving, AJobThatWaitsMayGoToNodesThatWereBusy) {
  host.standing = Standing::busy;
  job.excluded_nodes = {"c", "d", "z"};
  job.note->busy_nodes = "c,d";
  EXPECT_THAT(depart(at(1000)).exclusions, ElementsAre(ElementsAre("b", "z")));
}

TEST_F(Moving, AFittingHostAsksOnlyWherePeersMayLackTheMemory) {
  host.components = {{{"a", 2, 2, 200 * MiB}, {"b", 2, 2, GiB}}};
  EXPECT_FALSE(peers_are_in_doubt(host));
  host.components[0][1].memory.reset();
  EXPECT_TRUE(peers_are_in_doubt(host));
  cluster[1].memory = 250 * MiB;
  EXPECT_EQ(unfit_peers(host, cluster).at(0).name, "b");
}

TEST_F(Moving, APeerWhoseShmIsNotKnownIsNotJudged) {
  host.policy.grow = false;
  host.request = {option("300M,store=memory"), 2, GiB};
  host.components = {{{"a", 2, 2, GiB}, {"b", 2, 2, GiB}}};
  EXPECT_THAT(unfit_peers(host, cluster), IsEmpty());
}

}  // namespace shmcheck
