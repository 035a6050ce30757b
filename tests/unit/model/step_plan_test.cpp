#include "model/step_plan.hpp"

#include "tests/unit/support.hpp"

namespace shmcheck {

class PlanningAStep : public testing::Test {
 protected:
  StepPlan plan() const { return plan_step(step, state, policy); }

  /// Carries the plan out, so that the next is a later step's.
  StepPlan run() {
    StepPlan done = plan();
    state.record = done.record;
    state.totals = done.totals;
    if (done.shm_size) state.node.shm = tmpfs(*done.shm_size);
    return done;
  }

  StepFacts step{.id = {.job = {7, 1}, .stepd = 99}, .ranks = 2, .job_memory = 300 * MiB};
  NodeState state{.node = small_node(),
                  .limits_are_enforced = true,
                  .session = {.usual = disk(4 * GiB)},
                  .job_directory = "/dev/shm/job",
                  .disk_directory = "/tmp/job"};
  SitePolicy policy;
};

TEST_F(PlanningAStep, AnUncheckedJobGetsRoomAndNothingElse) {
  const auto first = run();
  EXPECT_EQ(first.shm_size, first.record->claims.room);
  EXPECT_EQ(first.totals.claims, first.record->claims);
  EXPECT_EQ(first.totals.counters.grown_jobs, 1U);
  EXPECT_EQ(first.settings->directory() + first.record->disk_directory, "");
  EXPECT_THAT(first.notices, IsEmpty());

  const auto later = plan();
  EXPECT_FALSE(later.decision || later.shm_size);
  EXPECT_EQ(later.record, first.record);
  EXPECT_EQ(later.totals, first.totals);
}

TEST_F(PlanningAStep, NoOtherJobChangesWhereTheSessionGoes) {
  state.totals.claims = {.room = 60 * GiB, .disk = 4 * GiB};
  EXPECT_EQ(plan().settings->session, Session::stays);
  state.session.usual = disk(128 * MiB);
  EXPECT_EQ(plan().settings->session, Session::moves_for_windows);
  EXPECT_EQ(plan().settings->directory(), "/dev/shm/job");
}

TEST_F(PlanningAStep, TheFirstStepFixesTheStoreAndClaimsOnlyRise) {
  step.option = {option("400M")};
  const auto first = run();
  EXPECT_EQ(first.record->disk_directory, "/tmp/job");
  EXPECT_EQ(first.record->option, "400M");
  EXPECT_THAT(first.notices, ElementsAre(Notice::disk_fallback, Notice::what_to_bind));
  step.option = {option("10M,store=memory"), true};
  const auto later = plan();
  EXPECT_EQ(later.settings->store, Store::disk);
  EXPECT_EQ(later.record->claims, first.record->claims);
  EXPECT_THAT(later.notices, ElementsAre(Notice::store_is_fixed));
}

TEST_F(PlanningAStep, ARejectionLeavesOnlyACount) {
  step.option = {option("1G")};
  const auto rejected = plan();
  EXPECT_TRUE(rejected.rejects);
  EXPECT_FALSE(rejected.record || rejected.settings || rejected.shm_size);
  EXPECT_EQ(rejected.totals, (NodeRecord{.counters = {.rejected_jobs = 1}}));
}

TEST_F(PlanningAStep, OnlyAStepsOwnDeclarationIsHeldAgainstItsMemory) {
  step.option = {option("200M,store=memory")};
  step.step_memory = 100 * MiB;
  EXPECT_FALSE(plan().rejects);
  step.option.is_own = true;
  EXPECT_TRUE(plan().rejects);
}

TEST_F(PlanningAStep, ACgroupsLowerLimitIsTheJobsMemory) {
  state.limits.job = 150 * MiB;
  EXPECT_EQ(plan().settings->usable, 150 * MiB);
}

TEST_F(PlanningAStep, ReservationsCountOnlyOnTheSameFileSystem) {
  step.option = {option("400M")};
  state.node.disk.device = 1;
  state.totals.add({.claims = {.disk = 400 * MiB}, .disk_device = 2});
  EXPECT_FALSE(plan().rejects);
  state.totals.add({.claims = {.disk = 400 * MiB}, .disk_device = 1});
  EXPECT_TRUE(plan().decision->busy);
}

TEST_F(PlanningAStep, TheExternStepsRoomFixesNoStore) {
  step.id.kind = StepKind::external;
  const auto provisional = run();
  EXPECT_GT(provisional.shm_size, 300 * MiB);
  EXPECT_FALSE(provisional.record->store || provisional.settings);
  step.id.kind = StepKind::batch;
  step.option = {option("10M,store=disk")};
  const auto first = run();
  EXPECT_EQ(first.record->store, Store::disk);
  EXPECT_EQ(first.totals.claims, first.record->claims);
  EXPECT_EQ(first.totals.counters.grown_jobs, 1U);
}

TEST_F(PlanningAStep, ALaterStepTakesBackRoomThatARemountTook) {
  const auto first = run();
  state.node.shm = tmpfs(64 * MiB);
  EXPECT_EQ(plan().shm_size, first.shm_size);
  EXPECT_TRUE(plan().restores_room);
}

TEST_F(PlanningAStep, APrivateStoreGrowsWithinTheCeilingAndLeavesTheNodesAlone) {
  step.option = {option("huge")};
  state.node.shm_owner = ShmOwner::private_store;
  policy.max = Portion{GiB, false};
  const auto own = plan();
  EXPECT_EQ(own.shm_size, GiB);
  EXPECT_TRUE(own.uses_huge_pages);
  EXPECT_EQ(own.totals.claims, Claims{});
  EXPECT_EQ(own.totals.set_size, std::nullopt);
}

TEST_F(PlanningAStep, DryRunCountsAJobOnceAndChangesNothing) {
  policy.dry_run = true;
  step.option = {option("400M,verbose")};
  run();
  const auto again = plan();
  EXPECT_FALSE(again.settings || again.shm_size || again.rejects || again.record->store);
  EXPECT_THAT(again.notices, IsEmpty());
  EXPECT_EQ(again.totals, (NodeRecord{.counters = {.grown_jobs = 1, .disk_jobs = 1}}));
}

TEST_F(PlanningAStep, ATightFitRunsWithAWarning) {
  step.option = {option("297M")};
  EXPECT_THAT(plan().notices, ElementsAre(Notice::tight_fit));
  step.option = {option("270M")};
  EXPECT_THAT(plan().notices, IsEmpty());
}

}  // namespace shmcheck
