#include "model/job_end.hpp"

#include "tests/unit/support.hpp"

namespace shmcheck {

class EndingAJob : public testing::Test {
 protected:
  EndPlan with(Bytes used, const std::optional<SitePolicy>& policy = SitePolicy{}) const {
    return plan_job_end(end, totals, tmpfs(GiB, used), policy, at(50));
  }

  JobEnd end{5, JobRecord{.id = {7, 5}}};
  NodeRecord totals{.site_size = 64 * MiB, .set_size = GiB, .in_order = at(10)};
};

TEST_F(EndingAJob, WithinTheSitesSizeTheNodeIsInOrderAndNothingIsLookedAt) {
  EXPECT_EQ(with(64 * MiB).totals.in_order, at(50));
  EXPECT_FALSE(with(64 * MiB).trim);
}

TEST_F(EndingAJob, AboveItTheOverflowSinceTheNodeWasInOrderGoes) {
  const auto plan = with(65 * MiB);
  EXPECT_TRUE(plan.removes);
  EXPECT_EQ(plan.trim->in_order, at(10));
  EXPECT_EQ(plan.trim->site_size, 64 * MiB);
  EXPECT_EQ(plan.trim->emptied_user, std::nullopt);
  totals.in_order.reset();
  EXPECT_EQ(with(65 * MiB).trim->in_order, at(50));
}

TEST_F(EndingAJob, NothingIsRemovedUnderKeepDryRunOrAPluginThatIsOff) {
  EXPECT_FALSE(with(GiB, SitePolicy{.leftovers = Leftovers::keep}).trim);
  EXPECT_FALSE(with(GiB, std::nullopt).trim);
  EXPECT_TRUE(with(GiB, SitePolicy{.dry_run = true}).trim);
  EXPECT_FALSE(with(GiB, SitePolicy{.dry_run = true}).removes);
}

TEST_F(EndingAJob, RemoveEmptiesItsUserOnlyWhereThePluginActs) {
  const SitePolicy policy{.leftovers = Leftovers::remove, .partitions = {"trial"}};
  EXPECT_EQ(with(0, policy).trim->emptied_user, 5U);
  end.record.reset();
  EXPECT_FALSE(with(0, policy).trim);
}

TEST_F(EndingAJob, APeakThatAStockNodeCouldNotHaveHeldIsCounted) {
  end.record->peak = 60 * MiB;
  EXPECT_EQ(with(0).totals.counters.oversized_jobs, 0U);
  end.record->peak = 62 * MiB;
  EXPECT_EQ(with(0).totals.counters.oversized_jobs, 1U);
}

TEST(StuckLeftovers, AreOnlyThoseThatNoJobsEndWillRemove) {
  const std::vector<Entry> entries{{.unlinked_size = 100}};
  EXPECT_EQ(stuck_leftovers(entries, {Fate::goes}, 64, SitePolicy{}), std::nullopt);
  EXPECT_EQ(stuck_leftovers(entries, {Fate::in_use}, 64, std::nullopt), std::nullopt);
  EXPECT_EQ(stuck_leftovers(entries, {Fate::goes}, 64, SitePolicy{.leftovers = Leftovers::keep}),
            100U);
  EXPECT_EQ(stuck_leftovers(entries, {Fate::settled}, 64, SitePolicy{}), 100U);
}

TEST(ActiveJobs, HoldARecordOnlyOnItsOwnNode) {
  EXPECT_TRUE(is_active({.id = {7, 5}, .node = "n2"}, {{{7, 5}, "n[1-3]"}}));
  EXPECT_FALSE(is_active({.id = {7, 5}, .node = "n9"}, {{{7, 5}, "n[1-3]"}}));
}

TEST(PresentJobs, IncludeThoseThatOnlyTheControllerKnowsFromTheirStart) {
  const std::vector<JobRecord> records{{.id = {1, 5}, .started = at(100), .from_start = true},
                                       {.id = {2, 6}, .started = at(100)}};
  const std::vector<ActiveJob> jobs{{{1, 5}, "n1", at(99)},
                                    {{2, 6}, "n1", at(50)},
                                    {{3, 7}, "n2", at(50)},
                                    {{4, 8}, "n1", at(50), true}};
  std::vector<std::pair<std::uint32_t, Time>> found;
  for (const auto& [uid, since] : present_jobs(records, jobs, {"n1"}))
    found.emplace_back(uid, since);
  EXPECT_THAT(found,
              ElementsAre(std::pair(5U, at(100)), std::pair(6U, at(100)), std::pair(6U, at(48))));
}

}  // namespace shmcheck
