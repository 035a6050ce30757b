#include "store/admission.hpp"

#include "store/job_directory.hpp"
#include "store/release.hpp"
#include "tests/unit/store/fake_host.hpp"

namespace shmcheck {

class Admission : public FakeHost {
 protected:
  StepPlan start(std::uint32_t number, const char* asked) {
    const StepFacts step{.id = {.job = {number, geteuid()}, .node = "n1", .stepd = number},
                         .option = {option(asked)},
                         .gid = getegid(),
                         .job_memory = 100 * MiB};
    const Disk place(policy, path("disk"), step.id.job);
    const NodeState readings{.node = small_node(),
                             .job_directory = job_directory_path(shm->path(), step.id.job),
                             .disk_directory = unique_directory_path(place.path(), step.id.job)};
    return admit(host(), {step, policy, readings, place, [] { return std::optional(50 * MiB); }});
  }

  SitePolicy policy;
};

TEST_F(Admission, AJobsEndUndoesAllThatItsStartDid) {
  const auto plan = start(1, "10M,store=disk");
  write("shm/" + std::filesystem::path(plan.settings->directory()).filename().string() + "/window",
        "x");
  EXPECT_TRUE(std::filesystem::exists(plan.record->disk_directory + "/window"));
  EXPECT_GT(shm->size, 100 * MiB);

  EXPECT_TRUE(retire_job(host(), ledger->slot(1, "n1"), std::nullopt));
  EXPECT_EQ(host().totals().claims, (Claims{.disk = plan.record->claims.disk}));
  EXPECT_THAT(finish_ended(host(), Directories::all, in(std::chrono::seconds(9))), IsEmpty());
  settle_shm(host(), Growth::none, true);
  EXPECT_EQ(shm->size, 64 * MiB);
  EXPECT_EQ(host().totals().claims, Claims{});
  EXPECT_TRUE(std::filesystem::is_empty(path("shm")) && std::filesystem::is_empty(path("disk")));
}

TEST_F(Admission, TmpDiskIsReadWhereTheDiskMatters) {
  EXPECT_EQ(start(1, "10M").node.tmp_disk, std::nullopt);
  EXPECT_FALSE(start(2, "30M,store=disk").rejects);
  EXPECT_TRUE(start(3, "30M,store=disk").decision->busy);
}

TEST_F(Admission, ASweepLeavesAJobThatIsBack) {
  start(1, "10M");
  Slot seen = ledger->slot(1, "n1");
  ++seen.record->stepd;
  EXPECT_FALSE(retire_job(host(), seen, std::nullopt));
  EXPECT_TRUE(ledger->slot(1, "n1").record);
}

TEST(JobDirectory, OnlyExactNamesAreThePlugins) {
  EXPECT_EQ(job_of_directory("shmcheck.5.7"), (JobId{7, 5}));
  EXPECT_EQ(job_of_directory("shmcheck.5.7.00112233aabbccdd"), (JobId{7, 5}));
  for (const char* name :
       {"shmcheck.5", "shmcheck.5.07", "shmcheck.5.7.bak", "other.5.7", "shmcheck..5.7"}) {
    EXPECT_FALSE(job_of_directory(name)) << name;
  }
}

}  // namespace shmcheck
