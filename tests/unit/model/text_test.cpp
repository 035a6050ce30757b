#include "model/text.hpp"

#include "tests/unit/support.hpp"

namespace shmcheck {

TEST(Text, QuotedTextIsShortAndPrintable) {
  EXPECT_EQ(quoted_text("a\n\033[2J\xff"), "'a??[2J?'");
  EXPECT_LT(quoted_text(std::string(1000, 'x')).size(), 90U);
}

}  // namespace shmcheck
