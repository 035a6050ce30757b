#include "model/placement.hpp"

#include "tests/unit/property.hpp"
#include "tests/unit/support.hpp"

namespace shmcheck {
namespace {

ClusterNode node(const char* name, std::optional<Bytes> tmp_disk, const char* partition = "main") {
  return {.name = name,
          .cores = 8,
          .threads_per_core = 2,
          .memory = 8 * GiB,
          .tmp_disk = tmp_disk,
          .partitions = {partition}};
}

}  // namespace

class PlacingAJob : public testing::Test {
 protected:
  Placing placed() const { return place_job(job, cluster, policy); }

  NodeList cluster{
      {node("a", 128 * MiB), node("b", 512 * MiB), node("c", 4 * GiB), node("x", MiB, "other")},
      "main"};
  Submission job{.option = option("600M"), .memory = 200 * MiB};
  SitePolicy policy;
};

TEST_F(PlacingAJob, AvoidsTheSmallNodesOfItsPartitionsThatItsUserDidNot) {
  EXPECT_THAT(placed().avoided, ElementsAre("a", "b"));
  job.partitions = {"main", "other"};
  job.excluded_nodes = {"b"};
  EXPECT_THAT(placed().avoided, ElementsAre("a", "x"));
}

TEST_F(PlacingAJob, ADiskOfUnknownSizeMightHoldIt) {
  cluster.nodes[0].tmp_disk.reset();
  EXPECT_THAT(placed().avoided, ElementsAre("b"));
  policy.scratch = "/scratch";
  EXPECT_THAT(placed().avoided, IsEmpty());
}

TEST_F(PlacingAJob, IsRefusedWhereTooFewFitButNeverFromAnIncompleteList) {
  job.least_nodes = 2;
  EXPECT_EQ(placed().refusal->shown.name, "b");
  cluster.is_complete = false;
  EXPECT_FALSE(placed().refusal);
  job.required_nodes = {"a"};
  EXPECT_TRUE(placed().refusal->is_named);
}

TEST_F(PlacingAJob, OneThatFitsItsMemoryNeedsNoNodeList) {
  EXPECT_TRUE(needs_node_list(job, policy));
  job.memory = GiB;
  EXPECT_FALSE(needs_node_list(job, policy));
  job.memory = 0;
  EXPECT_TRUE(needs_node_list(job, policy));
  job = {.option = option("600M"), .least_memory_per_cpu = GiB};
  EXPECT_FALSE(needs_node_list(job, policy));
  job.grants_memory = false;
  EXPECT_TRUE(needs_node_list(job, policy));
}

TEST_F(PlacingAJob, TheSiteCanSwitchItOff) {
  EXPECT_TRUE(is_placed(job, {}));
  EXPECT_FALSE(is_placed(job, {.place = false}));
  EXPECT_FALSE(is_placed(job, {.dry_run = true}));
  job.partitions = {"main", "other"};
  EXPECT_FALSE(is_placed(job, {.partitions = {"main"}}));
}

TEST_F(PlacingAJob, MemoryOnlyAboveItsOwnMemoryIsAtOddsWithItself) {
  EXPECT_FALSE(self_contradiction(job, policy));
  job.option.store = StoreChoice::memory;
  EXPECT_TRUE(self_contradiction(job, policy));
}

TEST(PlacementProperty, NoNodeIsAvoidedThatCouldHoldAShareThatSlurmCouldGiveIt) {
  EXPECT_TRUE(rc::check([] {
    const ClusterNode one = node("n", between(MiB, 2 * GiB));
    const std::uint32_t nodes = between(1U, 3U);
    const std::uint32_t tasks = between(nodes, 12U);
    Submission job{
        .option = {.check = true, .size = between(MiB, GiB), .size_is_per_rank = either()},
        .least_nodes = nodes,
        .most_nodes = nodes,
        .tasks = tasks};
    job.least_memory_per_cpu = job.most_memory_per_cpu = between(MiB, 400 * MiB);
    const std::uint32_t ranks = nodes == 1 ? tasks : between(1U, tasks - nodes + 1);
    const Request share{job.option, ranks, *job.most_memory_per_cpu * round_up(ranks, 2)};
    const bool is_avoided = !place_job(job, {{one}}, {}).avoided.empty();
    RC_ASSERT(!is_avoided || !decide(share, node_at_best(one, {}), {}).store);
  }));
}

}  // namespace shmcheck
