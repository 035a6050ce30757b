#include "model/mpis.hpp"

#include "tests/unit/support.hpp"

namespace shmcheck {
namespace {

std::vector<std::string> set_for(Settings step) {
  step.set_directory("/d");
  std::vector<std::string> entries;
  for (const auto& [name, value] : mpi_variables()) {
    if (const auto text = value(step)) entries.push_back(name + ("=" + *text));
  }
  return entries;
}

}  // namespace

TEST(MpiVariables, WindowsInMemoryGetNone) {
  EXPECT_THAT(set_for({.checked = true}), IsEmpty());
  EXPECT_THAT(set_for({.store = Store::private_shm, .checked = true}), IsEmpty());
}

TEST(MpiVariables, EachSettingGetsItsOwn) {
  EXPECT_THAT(
      set_for({.store = Store::disk}),
      ElementsAre("OMPI_MCA_osc_sm_backing_directory=/d", "OMPI_MCA_osc_rdma_backing_directory=/d",
                  "OMPI_MCA_osc_ucx_backing_directory=/d", "I_MPI_SHM_FILE_PREFIX_4K=/d/"));
  EXPECT_THAT(set_for({.session = Session::moves_for_windows}),
              ElementsAre("OMPI_MCA_orte_tmpdir_base=/d"));
  EXPECT_THAT(set_for({.session = Session::moves}),
              ElementsAre("OMPI_MCA_orte_tmpdir_base=/d", "PRTE_MCA_prte_tmpdir_base=/d"));
  EXPECT_THAT(set_for({.oversubscribed = true}), ElementsAre("OMPI_MCA_mpi_yield_when_idle=1"));
  EXPECT_THAT(set_for({.sync_every = 7}), ElementsAre("OMPI_MCA_coll_sync_priority=100",
                                                      "OMPI_MCA_coll_sync_barrier_before=7"));
  EXPECT_THAT(set_for({.offload = true}), testing::Contains("OMPI_MCA_coll_ucc_enable=1"));
}

TEST(Segments, AreKnownByHowTheirNameStartsWhateverTheHostIsCalled) {
  EXPECT_EQ(segment_at("/dev/shm/osc_sm.psmn01.1.0.4"), Segment::movable_window);
  EXPECT_EQ(segment_at("/dev/shm/vader_segment.n1.4242.1.0"), Segment::transport);
  EXPECT_EQ(segment_at("/dev/shm/psm_1a2b3c4d"), Segment::other);  // Python's
}

TEST(Daemons, OnlyOpenMpisAreMuted) {
  EXPECT_TRUE(is_muted_daemon("/opt/bin/prted"));
  EXPECT_FALSE(is_muted_daemon("/usr/bin/hydra_pmi_proxy"));
}

}  // namespace shmcheck
