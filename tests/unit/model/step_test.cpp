#include "model/step.hpp"

#include "tests/unit/support.hpp"

namespace shmcheck {

TEST(StepOption, ComesFromTheStepThenTheJobThenItsScriptThenItsRecord) {
  const auto size = [](const OptionSources& sources) {
    return resolve_option(sources, StepKind::tasks)->value.size;
  };
  EXPECT_EQ(size({"1", "2", "3", "4"}), MiB);
  EXPECT_EQ(size({{}, "2", "3", "4"}), 2 * MiB);
  EXPECT_EQ(size({{}, {}, "3", "4"}), 3 * MiB);
  EXPECT_EQ(size({.recorded = "4"}), 4 * MiB);
  EXPECT_TRUE(resolve_option({"1", "2"}, StepKind::tasks)->is_own);
  EXPECT_FALSE(resolve_option({"1", "1"}, StepKind::tasks)->is_own);
  EXPECT_FALSE(resolve_option({"1"}, StepKind::batch)->is_own);
}

TEST(OptionDirective, IsTheLastOneBeforeTheScriptsFirstCommand) {
  EXPECT_EQ(option_directive(
                "#!/bin/sh\n#SCRON --shmcheck=1G\r\n#SBATCH -n2 --shmcheck='2G, huge' # x\n"),
            "2G, huge");
  EXPECT_EQ(option_directive("#SBATCH --shmcheck -n2"), "store=auto");
  EXPECT_EQ(
      option_directive("##SBATCH --shmcheck\n#SBATCH -n2 # --shmcheck\necho\n#SBATCH --shmcheck"),
      std::nullopt);
}

TEST(Step, HasANameWhereItHasNoNumber) {
  EXPECT_EQ((StepId{{7, 1}, StepKind::interactive, 4294967290}).label(), "job=7 step=interactive");
}

TEST(Record, IsStaleForAnotherUserOrANewRun) {
  const JobRecord provisional{.id = {7, 1}};
  const JobRecord decided{.id = {7, 1}, .store = Store::shm};
  EXPECT_TRUE(is_stale(decided, {{7, 2}, StepKind::tasks}, true));
  EXPECT_FALSE(is_stale(decided, {{7, 1}, StepKind::tasks}, false));
  EXPECT_TRUE(is_stale(decided, {{7, 1}, StepKind::batch}, true));
  EXPECT_FALSE(is_stale(provisional, {{7, 1}, StepKind::batch}, true));
  EXPECT_TRUE(is_stale(provisional, {{7, 1}, StepKind::external}, false));
}

TEST(PrivateStore, IsSettledByTheFirstStepAndNeverMountedUnderGrowNoOrDryRun) {
  const StepFacts asking{.option = {option("private")}};
  EXPECT_TRUE(gets_private_shm(asking, std::nullopt, {}));
  EXPECT_FALSE(gets_private_shm(asking, JobRecord{.store = Store::shm}, {}));
  EXPECT_TRUE(
      gets_private_shm({}, JobRecord{.store = Store::private_shm, .private_shm = true}, {}));
  EXPECT_FALSE(gets_private_shm(asking, std::nullopt, {.grow = false}));
  EXPECT_FALSE(gets_private_shm(asking, std::nullopt, {.dry_run = true}));
}

}  // namespace shmcheck
