#include "model/variables.hpp"

#include "tests/unit/support.hpp"

namespace shmcheck {

class Variables : public testing::Test {
 protected:
  void settle(const StepSettings* with) {
    for (const auto& [name, value] : variable_changes(job.view(), with)) job.set(name, value);
  }
  std::string_view value(const char* name) { return job.view().find(name).value_or("unset"); }

  static constexpr auto backing = "OMPI_MCA_osc_sm_backing_directory";
  static constexpr auto session = "OMPI_MCA_orte_tmpdir_base";
  FakeEnvironment job{"HOME=/home"};
  StepSettings step{.directory = "/dev/shm/job",
                    .windows_in_directory = true,
                    .session_place = {FileSystemKind::disk, GiB, GiB}};
};

TEST_F(Variables, AllThatWasSetCanBeTakenBack) {
  step.option = option("sync,offload");
  settle(&step);
  EXPECT_EQ(value(backing), "/dev/shm/job");
  EXPECT_THAT(variable_changes(job.view(), &step), IsEmpty());
  settle(nullptr);
  EXPECT_THAT(job.entries(), ElementsAre("HOME=/home"));
}

TEST_F(Variables, AValueThatTheUserSetOrChangedWins) {
  job.set(session, "/mine");
  settle(&step);
  job.set(backing, "/changed");
  settle(&step);
  settle(nullptr);
  EXPECT_EQ(value(session), "/mine");
  EXPECT_EQ(value(backing), "/changed");
}

TEST_F(Variables, ARivalKeepsTheSessionDirectoryOut) {
  job.set("OMPI_MCA_orte_remote_tmpdir_base", "/mine");
  settle(&step);
  EXPECT_EQ(value(session), "unset");
}

TEST_F(Variables, AChosenSessionPlaceStaysOnlyWhileItWorks) {
  step.session_is_chosen = true;
  settle(&step);
  EXPECT_EQ(value(session), "unset");
  EXPECT_EQ(value("PRTE_MCA_prte_tmpdir_base"), "unset");
  step.session_place.kind = FileSystemKind::network;
  settle(&step);
  EXPECT_EQ(value(session), "/dev/shm/job");
  EXPECT_EQ(value("PRTE_MCA_prte_tmpdir_base"), "/dev/shm/job");
}

}  // namespace shmcheck
