#include "model/bytes.hpp"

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

}  // namespace shmcheck
