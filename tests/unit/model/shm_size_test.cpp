#include "model/shm_size.hpp"

#include "tests/unit/support.hpp"

namespace shmcheck {

TEST(Ceiling, IsTheRamUnderLimitsAndElseNineTenthsUnlessTheSiteSays) {
  EXPECT_EQ(growth_ceiling({}, 1000 * MiB, true), 1000 * MiB);
  EXPECT_EQ(growth_ceiling({}, 1000 * MiB, false), 900 * MiB);
  EXPECT_EQ(growth_ceiling({.max = Portion{25, true}}, 1000 * MiB, true), 250 * MiB);
  EXPECT_EQ(growth_ceiling({.max = Portion{GiB, false}}, 1000 * MiB, false), GiB);
}

TEST(WantedSize, StaysBetweenTheSitesSizeAndTheCeiling) {
  EXPECT_EQ(wanted_size(64 * MiB, 10 * MiB, 20 * MiB, GiB), 64 * MiB);
  EXPECT_EQ(wanted_size(64 * MiB, 10 * MiB, 200 * MiB, GiB), 210 * MiB);
  EXPECT_EQ(wanted_size(64 * MiB, 0, 2 * GiB, GiB), GiB);
  EXPECT_EQ(wanted_size(64 * MiB, 0, 2 * GiB, MiB), 64 * MiB);
}

TEST(WantedSize, LeavesOthersTheSitesSpaceBesideAnOverflow) {
  EXPECT_EQ(wanted_size(64 * MiB, 300 * MiB, 0, GiB), 364 * MiB);
}

class Resizing : public testing::Test {
 protected:
  NodeRecord grown{
      .claims = {.room = GiB}, .site_size = 64 * MiB, .set_size = GiB, .in_order = at(1)};
};

TEST_F(Resizing, GrowthBeginsWithTheNodeInOrder) {
  const auto first = plan_resize({.claims = {.room = GiB}}, tmpfs(64 * MiB), Growth::claim, at(5));
  EXPECT_EQ(first.size, GiB);
  EXPECT_EQ(first.totals.site_size, 64 * MiB);
  EXPECT_EQ(first.totals.in_order, at(5));
  grown.claims.room = 2 * GiB;
  EXPECT_EQ(plan_resize(grown, tmpfs(GiB), Growth::claim, at(5)).totals.in_order, at(1));
}

TEST_F(Resizing, AJobsOwnUseIsNoReasonToGrow) {
  const auto same = plan_resize(grown, tmpfs(GiB, 900 * MiB), Growth::restore, at(5));
  EXPECT_EQ(same.size, std::nullopt);
  EXPECT_EQ(same.totals, grown);
}

TEST_F(Resizing, RoomThatARemountTookComesBackAndTheNewSizeIsTheSites) {
  const auto back = plan_resize(grown, tmpfs(100 * MiB), Growth::restore, at(5));
  EXPECT_EQ(back.size, GiB);
  EXPECT_TRUE(back.restores);
  EXPECT_EQ(back.totals.site_size, 100 * MiB);
}

TEST_F(Resizing, APluginThatIsOffOnlyGivesBack) {
  const auto owed = plan_resize(grown, tmpfs(100 * MiB), Growth::none, at(5));
  EXPECT_EQ(owed.size, std::nullopt);
  EXPECT_EQ(plan_resize(owed.totals, tmpfs(100 * MiB), Growth::restore, at(6)).size, GiB);
  grown.claims = {};
  EXPECT_EQ(plan_resize(grown, tmpfs(GiB), Growth::none, at(5)).size, 64 * MiB);
  EXPECT_EQ(allowed_growth(std::nullopt), Growth::none);
  EXPECT_EQ(allowed_growth(SitePolicy{.dry_run = true}), Growth::none);
}

TEST_F(Resizing, OnlyASizeThatThePluginSetLeadsBackToTheSites) {
  grown.previous_size = 2 * GiB;
  EXPECT_EQ(grown.site_size_given(GiB), 64 * MiB);
  EXPECT_EQ(grown.site_size_given(2 * GiB), 64 * MiB);
  EXPECT_EQ(grown.site_size_given(3 * GiB), 3 * GiB);
}

}  // namespace shmcheck
