#include "model/waiting.hpp"

#include "tests/unit/support.hpp"

namespace shmcheck {

class Waiting : public testing::Test {
 protected:
  std::string wait(const char* name, std::uint32_t uid = 5, int now = 1060) {
    const Wait planned = plan_wait({.id = {9, uid}, .name = name}, 0, holders, line, at(now));
    line = planned.line;
    return planned.dependency;
  }

  std::vector<JobRecord> holders{{.name = "1", .started = at(900)},
                                 {.name = "2_0", .started = at(1000)}};
  std::vector<Waiter> line;
};

TEST_F(Waiting, TheFirstWaitForAnyHolderOrForTenMinutes) {
  EXPECT_EQ(wait("a"), "afterany:1?afterany:2_0?after:2_0+12");
}

TEST_F(Waiting, LaterOnesWaitEachForAnotherOfTheirUser) {
  wait("a");
  wait("b");
  EXPECT_EQ(wait("c"), "afterany:a?after:2_0+12");
  EXPECT_EQ(wait("d"), "afterany:b?after:2_0+12");
  EXPECT_THAT(wait("e", 6), testing::StartsWith("afterany:1?"));
}

TEST_F(Waiting, OneThatIsBackBeforeItsTimeIsNext) {
  for (const char* name : {"a", "b", "c"}) wait(name);
  EXPECT_THAT(wait("c", 5, 1100), testing::StartsWith("afterany:1?"));
  EXPECT_EQ(without_waiter(line, "b").size(), 2U);
}

TEST(Holders, AreThoseWithAReservationOfWhatIsShort) {
  const Decision short_of_disk{.in_memory = {Limit::job_memory, 2, 1},
                               .on_disk = {Limit::tmp_disk, 2, 1}};
  const std::vector<JobRecord> jobs{{.id = {1}, .claims = {.memory = 1}},
                                    {.id = {2}, .claims = {.disk = 1}},
                                    {.id = {3}, .claims = {.disk = 1}}};
  EXPECT_THAT(holders_against(short_of_disk, jobs, {3}), ElementsAre(jobs[1]));
}

}  // namespace shmcheck
