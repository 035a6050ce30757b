#include "model/advice.hpp"

#include "tests/unit/support.hpp"

namespace shmcheck {

class Advising : public testing::Test {
 protected:
  std::string flags(const char* asked, std::optional<Bytes> memory) {
    job.request.option = *asked == '\0' ? JobOption{} : option(asked);
    job.request.memory = memory;
    return join(advise(job).flags, " ");
  }
  void ran_in(Store store, Trouble trouble, const Usage& usage) {
    job.request.fixed_store = store;
    job.trouble = trouble;
    job.usage = usage;
  }

  Case job{.request = {.ranks = 2}, .node = small_node(), .node_name = "n1"};
};

TEST_F(Advising, MemoryAllowsForTheRanksOwn) {
  EXPECT_EQ(flags("600M", 200 * MiB), "--mem=803M");
  EXPECT_EQ(memory_to_ask(90 * GiB, 2), 100 * GiB);
  EXPECT_EQ(memory_to_ask(GiB, 2, 4 * GiB), 6 * GiB);
}

TEST_F(Advising, AnotherStoreKeepsTheOtherItems) {
  EXPECT_EQ(flags("600M,store=disk,sync=5", GiB), "--shmcheck=600M,sync=5");
}

TEST_F(Advising, WhereMemoryCannotHelpOtherNodesAreNamedByWhatTheSiteKnows) {
  job.policy.grow = false;
  EXPECT_EQ(flags("600M", 200 * MiB), "--exclude=n1");
  job.node.tmp_disk = 512 * MiB;
  EXPECT_EQ(flags("600M", 200 * MiB), "--tmp=640M");
  EXPECT_EQ(flags("store=auto", GiB), "--shmcheck=off");
}

TEST_F(Advising, ALaterStepIsSentToTheSubmissionWithItsWholeOption) {
  job.request.fixed_store = Store::shm;
  EXPECT_EQ(flags("300M", 200 * MiB), "--mem=503M --shmcheck=300M");
  EXPECT_EQ(advise(job).cure, Cure::at_submission);
}

TEST_F(Advising, WhereNoNodeWouldDoFewerRanksMight) {
  job.node_name.clear();
  EXPECT_EQ(flags("per-rank=40G", 60 * GiB), "--ntasks-per-node=1");
  EXPECT_EQ(flags("80G", 60 * GiB), "");
}

TEST_F(Advising, AKilledJobGetsAFigureOnlyWhereItsNeedIsKnown) {
  ran_in(Store::shm, Trouble::killed_for_memory,
         {.peak = 290 * MiB, .mapped = Mapped{600 * MiB, 0, 1}});
  EXPECT_EQ(flags("", 300 * MiB), "--mem=800M");
  job.usage.mapped->windows = 3;
  EXPECT_EQ(flags("", 300 * MiB), "--mem=0 --shmcheck=verbose");
  EXPECT_EQ(flags("700M", 300 * MiB), "--mem=900M");
}

TEST_F(Advising, WhatCannotBeMovedIsNeverSentToDisk) {
  job.policy.grow = false;
  ran_in(Store::shm, Trouble::store_filled, {.peak = 60 * MiB, .mapped = Mapped{96 * MiB, 0, 1}});
  EXPECT_EQ(flags("", GiB), "--shmcheck=96M,store=disk");
  job.usage.mapped->movable = false;
  EXPECT_EQ(flags("", GiB), "");
}

TEST_F(Advising, AMeasuredRunIsDeclaredUnlessItAlreadyWas) {
  ran_in(Store::shm, Trouble::none, {.peak = 250 * MiB});
  EXPECT_EQ(flags("verbose", GiB), "--shmcheck=250M");
  EXPECT_EQ(flags("250M,verbose", GiB), "");
  job.usage.mapped = Mapped{2 * GiB};
  EXPECT_EQ(flags("verbose", GiB), "--mem=2276M --shmcheck=2048M");
}

}  // namespace shmcheck
