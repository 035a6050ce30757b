#include "model/site_policy.hpp"

#include "tests/unit/support.hpp"

namespace shmcheck {

TEST(SitePolicy, ReadsEveryKey) {
  const auto policy = parse_site_policy({"Grow=NO", "enforce=all", "share=75%", "partitions=a,B",
                                         "dry-run=yes", "max-requeues=0\r"})
                          .value();
  EXPECT_FALSE(policy.grow);
  EXPECT_TRUE(policy.enforce_all && policy.dry_run);
  EXPECT_EQ(policy.share_percent, 75U);
  EXPECT_EQ(policy.max_requeues, 0U);
  EXPECT_TRUE(policy.covers("B"));
  EXPECT_FALSE(policy.covers("b"));
  EXPECT_TRUE(parse_site_policy({})->covers("any"));
}

TEST(SitePolicy, ReadsTheCeilingLeftoversScratchAndPlacement) {
  const auto policy =
      parse_site_policy({"max=50%", "Leftovers=Remove", "scratch=/local/%u/%j", "place=no"})
          .value();
  EXPECT_EQ(policy.max.value().of(8 * GiB), 4 * GiB);
  EXPECT_EQ(parse_site_policy({"max=1.5gb"})->max.value().of(8 * GiB), 1536 * MiB);
  EXPECT_EQ(policy.leftovers, Leftovers::remove);
  EXPECT_EQ(expand_scratch(policy.scratch.value(), "7", "a%j"), "/local/a%j/7");
  EXPECT_FALSE(policy.place);
}

TEST(SitePolicy, RefusesBadKeys) {
  for (const std::string key :
       {"grwo=no", "grow", "share=0", "share=101", "partitions=", "max=101%", "max=lots",
        "leftovers=yes", "scratch=local", "scratch=/a/../b", "scratch=/%x"}) {
    EXPECT_THAT(refusal(parse_site_policy({key})), HasSubstr("'" + key + "'"));
  }
  EXPECT_THAT(refusal(parse_site_policy({"grow=no", "private=yes"})), HasSubstr("drop one"));
}

}  // namespace shmcheck
