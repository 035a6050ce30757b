// The node's state, and removing what a user filled.
#include <unistd.h>

#include "node/fault.hpp"
#include "store/job_directory.hpp"
#include "tests/unit/support.hpp"

namespace shmcheck {
namespace {

namespace fs = std::filesystem;

std::string stored(const std::string& name) {
  return read_file("tests/unit/state-v1/" + name).value();
}
void ignore(const std::string& /*line*/) {}

}  // namespace

TEST(State, Version1OpensWhole) {
  const auto job = job_from_text(stored("job.41")).value();
  EXPECT_EQ(job.store, Store::disk);
  EXPECT_EQ(job.claims.disk, 330'322'944U);
  EXPECT_EQ(job.disk_directory, "/local scratch/shmcheck.4242.41.00112233aabbccdd");
  EXPECT_EQ(to_text(job), stored("job.41"));
  EXPECT_EQ(to_text(node_from_text(stored("node")).value()), stored("node"));
}

TEST(State, ARecordCutShortAnywhereIsCorrupt) {
  const auto text = stored("job.41");
  for (std::size_t size = 0; size + 1 < text.size(); ++size)
    EXPECT_FALSE(job_from_text(text.substr(0, size))) << size;
}

TEST(State, ANewerVersionIsAFaultNotCorruption) {
  EXPECT_THROW(node_from_text("shmcheck-state 2\n"), Fault);
}

TEST(State, OnlyASizeThatThePluginSetLeadsBackToTheSites) {
  const NodeRecord node{.site_size = 1, .set_size = 3, .previous_size = 2};
  EXPECT_EQ(node.site_size_given(3), 1U);
  EXPECT_EQ(node.site_size_given(2), 1U);
  EXPECT_EQ(node.site_size_given(9), 9U);
}

TEST(JobDirectory, OnlyExactNamesAreThePlugins) {
  EXPECT_EQ(job_of_directory("shmcheck.5.7")->number, 7U);
  EXPECT_EQ(job_of_directory("shmcheck.5.7.00112233aabbccdd")->uid, 5U);
  for (const char* name :
       {"shmcheck.5", "shmcheck.5.07", "shmcheck.5.7.bak", "other.5.7", "shmcheck..5.7"}) {
    EXPECT_FALSE(job_of_directory(name)) << name;
  }
}

TEST_F(ScratchDirectory, LedgerRebuildsItsSumsFromTheJobs) {
  const auto ledger = Ledger::create(ignore, path("state"));
  ledger.save(JobRecord{.id = {1, 5}, .claims = {.disk = 10}});
  ledger.save(JobRecord{.id = {2, 5}, .claims = {.disk = 20}});
  write("state/node", "garbage");
  EXPECT_EQ(ledger.node().claims.disk, 30U);
}

TEST_F(ScratchDirectory, LedgerGivesUpOnAHeldLock) {
  const auto ledger = Ledger::create(ignore, path("state"));
  const Fd held = ledger.lock();
  EXPECT_THROW(static_cast<void>(ledger.lock(std::chrono::seconds(0))), Fault);
}

TEST_F(ScratchDirectory, RemoveTreeFollowsNoLinkAndKeepsToItsOwnerAndDeadline) {
  write("outside/file", "kept");
  write("job/a/b/file", "gone");
  fs::create_directory_symlink(path("outside"), path("job/a/link"));
  fs::create_directory_symlink(path("outside"), path("link"));
  const Fd parent = open_trusted_directory(path(""));
  const auto now = std::chrono::steady_clock::now();
  const auto later = now + std::chrono::minutes(1);

  EXPECT_FALSE(remove_tree(parent, "link", geteuid(), later));
  EXPECT_FALSE(remove_tree(parent, "job", geteuid() + 1, later));
  EXPECT_FALSE(remove_tree(parent, "job", geteuid(), now));
  EXPECT_TRUE(fs::exists(path("job/a/b/file")));
  EXPECT_TRUE(remove_tree(parent, "job", geteuid(), later));
  EXPECT_FALSE(fs::exists(path("job")));
  EXPECT_TRUE(fs::exists(path("outside/file")));
}

}  // namespace shmcheck
