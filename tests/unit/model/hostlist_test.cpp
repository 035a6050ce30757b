#include "model/hostlist.hpp"

#include <set>

#include "tests/unit/property.hpp"
#include "tests/unit/support.hpp"

namespace shmcheck {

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

TEST(Hosts, BracketsMayFollowEachOther) {
  for (const auto* list : {"r[1-2][01-04]", "r[9-11][1-3]x", "a[1-2]0 b1"}) {
    const auto names = expand_hosts(list).value();
    for (std::size_t i = 0; i < names.size(); ++i)
      EXPECT_EQ(host_index(list, names[i]), i) << names[i];
  }
  EXPECT_THAT(expand_hosts("a[1-2]0 b1").value(), ElementsAre("a10", "a20", "b1"));
}

TEST(Hosts, FoldedOnesExpandToTheSameSet) {
  EXPECT_TRUE(rc::check([] {
    std::set<std::string> names;
    for (int count = between(1, 40); count > 0; --count) {
      names.insert(
          fmt::format("{}{:0{}}", either() ? "n" : "r1-gpu", between(0, 120), between(1, 3)));
    }
    const auto expanded = expand_hosts(fold_hosts({names.begin(), names.end()})).value();
    RC_ASSERT(expanded.size() == names.size());
    RC_ASSERT(std::set(expanded.begin(), expanded.end()) == names);
  }));
}

}  // namespace shmcheck
