#include "model/job_option.hpp"

#include "tests/unit/support.hpp"

namespace shmcheck {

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

TEST(JobOption, ItsTextReadsBackTheSame) {
  for (const char* text : {"", "off", "verbose", "per-rank=1.5G,windows=3,store=disk",
                           "huge,sync=7,offload", "5M,private"}) {
    EXPECT_EQ(option(option_text(option(text))), option(text)) << text;
  }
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

}  // namespace shmcheck
