// Sizes, the job option, the site line and host lists.
#include "model/hostlist.hpp"
#include "model/site_policy.hpp"
#include "model/text.hpp"
#include "tests/unit/support.hpp"

namespace shmcheck {

TEST(Size, ReadsEverySpelling) {
  for (const char* text :
       {"1536", "1536m", "1536MB", " 1536 MiB\r", "1.5G", "1.5gb", "1572864K", "1610612736B"}) {
    EXPECT_EQ(parse_size(text), 1536 * MiB) << text;
  }
  EXPECT_EQ(parse_size(".5T"), 512 * GiB);
  EXPECT_EQ(parse_size("0.001K"), 2U) << "rounds up";
}

TEST(Size, RefusesWhatIsNoSize) {
  for (const char* text : {"", "G", ".", "-1", "1e3", "1,5G", "1.2.3", "5X", "5GiBs", "0x10"}) {
    EXPECT_THAT(refusal(parse_size(text)), HasSubstr("is not a size")) << text;
  }
  for (const char* text : {"1025T", "78643266120", "18446744073709551616B", "17592186044416M"}) {
    EXPECT_THAT(refusal(parse_size(text)), HasSubstr("above the largest")) << text;
  }
}

TEST(Size, IsShownAsSlurmUsersKnowIt) {
  EXPECT_EQ(format_size(12800 * MiB), "12800 MiB");
  EXPECT_EQ(format_size(78'643'266'120), "73.2 GiB");
  EXPECT_EQ(format_size(1), "1 B");
  EXPECT_EQ(format_flag_size(MiB + 1), "2M");
}

TEST(JobOption, OnlyBareSizesCountsAndStoresAskForACheck) {
  for (const char* text : {"", " ", "1G", "per-rank=1", "windows=2", "store=auto"}) {
    EXPECT_TRUE(option(text).check) << text;
  }
  for (const char* text : {"verbose", "private", "huge", "sync", "offload", "off"}) {
    EXPECT_FALSE(option(text).check) << text;
  }
}

TEST(JobOption, ReadsItems) {
  const auto read = option(" Per-Rank = 2g , WINDOWS=500,store=Disk,sync=7,");
  EXPECT_EQ(declared_bytes(read, 3), 6 * GiB);
  EXPECT_EQ(read.windows, 500U);
  EXPECT_EQ(read.store, StoreChoice::disk);
  EXPECT_EQ(read.sync_every, 7U);
  EXPECT_EQ(option("sync").sync_every, 100U);
  EXPECT_TRUE(option("huge").private_shm);
  EXPECT_EQ(option("per-node=5"), option("5M"));
}

TEST(JobOption, NamesTheBadItemAndWhatIsAccepted) {
  for (const std::string item :
       {"bogus", "store=ram", "windows=0", "off=1", "per-rank", "sync=x", "-5"}) {
    EXPECT_THAT(refusal(parse_job_option("verbose," + item)),
                testing::AllOf(HasSubstr("'" + item + "'"), HasSubstr("Accepted: SIZE")));
  }
  EXPECT_THAT(refusal(parse_job_option("1,5G")), HasSubstr("second size"));
  EXPECT_THAT(refusal(parse_job_option("huge,store=disk")), HasSubstr("drop one"));
}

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

TEST(SitePolicy, RefusesBadKeys) {
  for (const std::string key : {"grwo=no", "grow", "share=0", "share=101", "partitions="}) {
    EXPECT_THAT(refusal(parse_site_policy({key})), HasSubstr("'" + key + "'"));
  }
  EXPECT_THAT(refusal(parse_site_policy({"grow=no", "private=yes"})), HasSubstr("drop one"));
}

TEST(Hosts, ExpandFoldAndIndexAgree) {
  constexpr auto list = "login,n[08-10,12],r[1-2]x[1-2]";
  const auto names = expand_hosts(list).value();
  EXPECT_THAT(names,
              ElementsAre("login", "n08", "n09", "n10", "n12", "r1x1", "r1x2", "r2x1", "r2x2"));
  EXPECT_EQ(fold_hosts(names), "login,n[08-10,12],r1x[1-2],r2x[1-2]");
  for (std::size_t i = 0; i < names.size(); ++i) EXPECT_EQ(host_index(list, names[i]), i);
  EXPECT_EQ(host_index(list, "n8"), std::nullopt);
}

TEST(Hosts, RefusesMalformedAndEndlessLists) {
  for (const char* list : {"n[1-", "n[3-1]", "n[]", "n[1-100001]", "a[1-999]b[1-999]"}) {
    EXPECT_FALSE(expand_hosts(list)) << list;
  }
}

TEST(Text, QuotedTextIsShortAndPrintable) {
  EXPECT_EQ(quoted_text("a\n\033[2J\xff"), "'a??[2J?'");
  EXPECT_LT(quoted_text(std::string(1000, 'x')).size(), 90U);
}

}  // namespace shmcheck
