#include "model/review.hpp"

#include "tests/unit/support.hpp"

namespace shmcheck {

class Reviewing : public testing::Test {
 protected:
  Review review(std::optional<TaskEnd> end, int age = 0) {
    Review done = review_step(step, record, usage, end, std::chrono::seconds(age));
    record = done.record;
    return done;
  }

  static constexpr TaskEnd success{.is_last = true};
  static constexpr TaskEnd failure{.is_last = true, .any_failed = true};
  StepFacts step{.job_memory = 600 * MiB};
  JobRecord record{.store = Store::shm, .usable = 600 * MiB};
  Usage usage{.peak = 200 * MiB};
};

TEST_F(Reviewing, AnOrdinaryJobIsOnlyRecorded) {
  const auto done = review(success);
  EXPECT_EQ(done.record.peak, 200 * MiB);
  EXPECT_THAT(done.remarks, IsEmpty());
  EXPECT_FALSE(done.notes_job);
}

TEST_F(Reviewing, AKillIsExplainedOnceAndOnlyWhereSharedMemoryWasAPartOfIt) {
  usage = {.peak = MiB, .at_memory_kill = Sample{MiB, 590 * MiB}};
  EXPECT_THAT(review(failure).remarks, IsEmpty());
  usage.at_memory_kill = Sample{585 * MiB, 10 * MiB};
  const auto done = review(std::nullopt);
  EXPECT_THAT(done.remarks, ElementsAre(Remark::killed_for_memory));
  EXPECT_TRUE(done.notes_job);
  EXPECT_THAT(review(failure).remarks, IsEmpty());
}

TEST_F(Reviewing, ABusErrorIsTheStoresOnlyWhereThatCouldFill) {
  EXPECT_THAT(review(TaskEnd{.any_failed = true, .bus_error = true}).remarks, IsEmpty());
  EXPECT_THAT(
      review(TaskEnd{.any_failed = true, .bus_error = true, .store_can_fill = true}).remarks,
      ElementsAre(Remark::store_filled));
}

TEST_F(Reviewing, VerboseTellsThePeakOnceAndAFailuresAsALowerBound) {
  step.option = {option("verbose")};
  EXPECT_THAT(review(success).remarks, ElementsAre(Remark::peak));
  EXPECT_THAT(review(success).remarks, IsEmpty());
  usage.peak = 400 * MiB;
  EXPECT_THAT(review(failure).remarks, ElementsAre(Remark::peak_of_failure));
}

TEST_F(Reviewing, AScriptSpeaksForItsSteps) {
  step.option = {option("verbose")};
  record.has_script = true;
  EXPECT_THAT(review(success).remarks, IsEmpty());
  step.id.kind = StepKind::batch;
  EXPECT_THAT(review(success).remarks, ElementsAre(Remark::peak));
}

TEST_F(Reviewing, OnlyTheFirstNodeNotesACheckedJobAndOnlyAsItsPeakGrows) {
  record.checked = true;
  step.node_index = 1;
  EXPECT_FALSE(review(success).notes_job);
  step.node_index = 0;
  EXPECT_FALSE(review(std::nullopt, 1).notes_job);
  EXPECT_TRUE(review(std::nullopt, 2).notes_job);
  usage.peak = 250 * MiB;
  EXPECT_FALSE(review(std::nullopt, 9).notes_job);
  EXPECT_TRUE(review(success).notes_job);
}

}  // namespace shmcheck
