#include "store/record_text.hpp"

#include "node/fault.hpp"
#include "node/files.hpp"
#include "tests/unit/support.hpp"

namespace shmcheck {
namespace {

std::string stored(const std::string& name) {
  return read_file("tests/unit/state-" + name).value();
}

}  // namespace

TEST(State, Version1OpensWhole) {
  EXPECT_EQ(job_from_text(stored("v1/job.41")),
            (JobRecord{.id = {41, 4242},
                       .name = "41",
                       .stepd = 1234,
                       .grant = 209715200,
                       .store = Store::disk,
                       .checked = true,
                       .usable = 520093696,
                       .claims = {263192576, 0, 0, 330322944},
                       .site_size = 67108864,
                       .disk_directory = "/local scratch/shmcheck.4242.41.00112233aabbccdd",
                       .death_explained = true}));
  EXPECT_EQ(node_from_text(stored("v1/node")), (NodeRecord{.claims = {263192576, 0, 0, 330322944},
                                                           .site_size = 67108864,
                                                           .set_size = 263192576,
                                                           .previous_size = 67108864,
                                                           .counters = {12, 3, 2}}));
}

TEST(State, Version1sZerosMeanNone) {
  const auto node =
      node_from_text("shmcheck-state 1\nsite-size 5\nset-size 0\nprevious-size 0\nend\n").value();
  EXPECT_FALSE(node.set_size || node.previous_size);
  EXPECT_EQ(job_from_text("shmcheck-state 1\njob 1\ngrant 0\nstore 0\nend\n"),
            (JobRecord{.id = {1}, .name = "1", .store = Store::shm}));
}

TEST(State, Version2OpensWhole) {
  EXPECT_EQ(to_text(job_from_text(stored("v2/job.41")).value()), stored("v2/job.41"));
  EXPECT_EQ(to_text(node_from_text(stored("v2/node")).value()), stored("v2/node"));
  EXPECT_EQ(job_from_text(stored("v2/job.41"))->later_fields +
                node_from_text(stored("v2/node"))->later_fields,
            "");
}

TEST(State, KeysComeInAnyOrderAndALaterReleasesAreKept) {
  auto job = job_from_text("shmcheck-state 2\nfuture a b\nuid 5\njob 7\nend\n").value();
  EXPECT_EQ(job.id, (JobId{7, 5}));
  job.peak = 1;
  EXPECT_THAT(to_text(job), HasSubstr("\nfuture a b\n"));
}

TEST(State, ARecordCutShortAnywhereIsCorrupt) {
  const auto text = stored("v2/job.41");
  for (std::size_t size = 0; size < text.size(); ++size)
    EXPECT_FALSE(job_from_text(text.substr(0, size))) << size;
  EXPECT_FALSE(job_from_text("shmcheck-state 2\njob 7\nroom many\nend\n"));
}

TEST(State, ANewerVersionIsAFaultNotCorruption) {
  EXPECT_THROW(node_from_text("shmcheck-state 3\n"), Fault);
}

TEST(State, TheLineReadsBack) {
  const std::vector<Waiter> line{{"7_1", 5, at(9)}, {"8", 6, at(3)}};
  EXPECT_EQ(line_from_text(to_text(line)), line);
}

}  // namespace shmcheck
