#include "model/variables.hpp"

#include "tests/unit/support.hpp"

namespace shmcheck {

class Variables : public testing::Test {
 protected:
  Variables() { step.set_directory("/dev/shm/job"); }
  void settle(const std::optional<Settings>& with) {
    for (const auto& [name, value] : variable_changes(job.view(), with)) job.set(name, value);
  }
  std::string_view value(const char* name) { return job.view().find(name).value_or("unset"); }

  static constexpr auto backing = "OMPI_MCA_osc_sm_backing_directory";
  static constexpr auto session = "OMPI_MCA_orte_tmpdir_base";
  FakeEnvironment job{"HOME=/home"};
  Settings step{.store = Store::disk,
                .checked = true,
                .session = Session::moves,
                .sync_every = 5,
                .offload = true};
};

TEST_F(Variables, AllThatWasSetCanBeTakenBack) {
  settle(step);
  EXPECT_EQ(value(backing), "/dev/shm/job");
  EXPECT_THAT(variable_changes(job.view(), step), IsEmpty());
  settle(std::nullopt);
  EXPECT_THAT(job.entries(), ElementsAre("HOME=/home"));
}

TEST_F(Variables, AValueThatTheUserSetOrChangedWins) {
  job.set(session, "/mine");
  settle(step);
  job.set(backing, "/changed");
  settle(step);
  settle(std::nullopt);
  EXPECT_EQ(value(session), "/mine");
  EXPECT_EQ(value(backing), "/changed");
}

TEST_F(Variables, OnlyACheckedJobIsToldOfItsDirectory) {
  settle(step);
  EXPECT_EQ(value("SHMCHECK_DIR"), "/dev/shm/job");
  step.checked = false;
  settle(step);
  EXPECT_EQ(value("SHMCHECK_DIR"), "/dev/shm");
}

TEST_F(Variables, ThePluginsOwnSessionVariableIsNotTheUsers) {
  settle(step);
  EXPECT_FALSE(user_places_session(job.view()));
  job.set("PRTE_MCA_prte_remote_tmpdir_base", "/mine");
  EXPECT_TRUE(user_places_session(job.view()));
}

}  // namespace shmcheck
