#include "model/cluster.hpp"

#include "model/test_submission.hpp"
#include "tests/unit/support.hpp"

namespace shmcheck {
namespace {

SlurmCluster two_kinds() {
  const Scheduling scheduling{.release = 2605, .default_memory = {1000 * MiB, true}};
  return {.source = Source::controller,
          .nodes = {{"big1", NodeShape{2, 16}, 128000 * MiB, 0, 0, 9, "new,ib"},
                    {"n1", NodeShape{2, 4}, 16000 * MiB, 0, 0, 1, "ib"},
                    {"n2", NodeShape{2, 4}, 16000 * MiB, 0, GiB, 1, "ib"}},
          .partitions = {{"all", true, std::nullopt, scheduling},
                         {"small", false, "n[1-2]", scheduling}},
          .scheduling = scheduling};
}

ClusterBooking booked(const Booking& booking) {
  return book_on_cluster(booking, two_kinds()).value();
}

}  // namespace

TEST(Cluster, TheLightestNodeThatCanBeBookedAnswers) {
  EXPECT_EQ(booked({.tasks = 2}).node.name, "n1");
  EXPECT_EQ(booked({.memory = 20000 * MiB}).node.name, "big1");
  EXPECT_EQ(booked({.constraint = "ib&new"}).node.name, "big1");
  EXPECT_EQ(booked({.tmp_disk = MiB}).node.name, "n2");
  EXPECT_EQ(booked({.named_nodes = {"n2"}}).node.name, "n2");
  EXPECT_EQ(booked({.excluded_nodes = {"n1"}}).node.name, "n2");
}

TEST(Cluster, IsUncertainOnlyWhereOtherNodesGrantOtherwise) {
  EXPECT_THAT(booked({.tasks = 2}).uncounted, IsEmpty());
  EXPECT_THAT(booked({.sharing = Sharing::exclusive}).uncounted, IsEmpty());
  EXPECT_EQ(booked({.sharing = Sharing::exclusive}).other_kind, "big1");
  EXPECT_THAT(booked({.min_nodes = 3, .max_nodes = 3, .sharing = Sharing::exclusive}).uncounted,
              ElementsAre(HasSubstr("nodes like big1")));
  EXPECT_THAT(booked({.sharing = Sharing::exclusive, .partitions = {"small"}}).uncounted,
              IsEmpty());
}

TEST(Cluster, RefusesNamesThatItLacks) {
  EXPECT_THAT(refusal(book_on_cluster({.partitions = {"gpu"}}, two_kinds())),
              HasSubstr("no partition 'gpu'"));
  EXPECT_THAT(refusal(book_on_cluster({.excluded_nodes = {"n9"}}, two_kinds())),
              HasSubstr("no node 'n9'"));
  EXPECT_EQ(booked({.constraint = "old"}).grant.lack, Lack::permission);
}

TEST(Cluster, ATestSubmissionChecksThePartitionAndTheCpus) {
  const auto doubts = [](const TestAnswer& answer) {
    return estimate_with_answer({{.tasks = 2}}, two_kinds(), answer)->uncounted;
  };
  EXPECT_THAT(doubts({std::nullopt, "all", {"big1"}, 2}), IsEmpty());
  EXPECT_THAT(doubts({std::nullopt, "all", {"n1"}, 8}), ElementsAre(HasSubstr("got 8 CPUs")));
  EXPECT_THAT(doubts({std::nullopt, "small", {"n1"}, 2}),
              ElementsAre(HasSubstr("partition small")));
  EXPECT_THAT(doubts({"Invalid account"}), ElementsAre(HasSubstr("Invalid account")));
}

}  // namespace shmcheck
