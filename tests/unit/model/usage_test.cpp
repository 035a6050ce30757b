#include "model/usage.hpp"

#include "tests/unit/support.hpp"

namespace shmcheck {

using namespace std::chrono_literals;

TEST(Windows, AreSummedByStoreWithoutTransport) {
  const auto sum = sum_windows({{"/dev/shm/osc_sm.n1.1", 8 * MiB},
                                {"/memfd:a (deleted)", 2 * MiB},
                                {"/SYSV00000000", MiB},
                                {"/dev/shm/vader_segment.n1", GiB},
                                {"/home/data", GiB},
                                {"/in/container/job.ab/w", 4 * MiB}},
                               "/tmp/job.ab");
  EXPECT_EQ(sum.in_memory, 11 * MiB);
  EXPECT_EQ(sum.on_disk, 4 * MiB);
  EXPECT_EQ(sum.windows, 3U);
  EXPECT_TRUE(sum.movable);
  EXPECT_FALSE(sum_windows({{"/dev/shm/mpich_shar_tmp", GiB}}, "").movable);
}

TEST(Usage, IsUnknownUntilSampledAndThenKeepsItsPeak) {
  Usage usage;
  EXPECT_EQ(usage.peak, std::nullopt);
  usage.add(Sample{5, 1});
  usage.add(Sample{2, 3});
  EXPECT_EQ(usage.now, 2U);
  EXPECT_EQ(usage.peak, 5U);
}

TEST(Usage, AFullStoreIsTheJobsOnlyIfItHoldsMostOfIt) {
  Usage usage;
  usage.add(Store::shm, tmpfs(GiB, GiB), MiB, true);
  EXPECT_EQ(usage.filled, std::nullopt);
  usage.add(Store::shm, tmpfs(GiB, GiB), GiB, true);
  EXPECT_FALSE(usage.has_collapsed);
  usage.add(Store::shm, tmpfs(GiB), 0, false);
  EXPECT_TRUE(usage.has_collapsed);
}

TEST(Sampling, IsQuickAtFirstAndSlowsToTheAccountingInterval) {
  EXPECT_EQ(sampling_pause(0ms, 30s, false), 20ms);
  EXPECT_EQ(sampling_pause(64s, 30s, false), 4s);
  EXPECT_EQ(sampling_pause(10h, 30s, false), 30s);
}

}  // namespace shmcheck
