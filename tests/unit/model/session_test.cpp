#include "model/session.hpp"

#include "tests/unit/support.hpp"

namespace shmcheck {

class SessionDirectory : public testing::Test {
 protected:
  Session placed() const { return place_session(place, target); }

  SessionPlace place{.usual = disk(128 * MiB)};
  SessionTarget target{.memory = GiB, .store = tmpfs(8 * GiB)};
};

TEST_F(SessionDirectory, MovesOnlyFromAPlaceThatHoldsLessThanTheJobsMemoryAndTheStore) {
  EXPECT_EQ(placed(), Session::moves_for_windows);
  target.store = tmpfs(64 * MiB);
  EXPECT_EQ(placed(), Session::stays);
  target = {.memory = 100 * MiB, .store = tmpfs(8 * GiB)};
  EXPECT_EQ(placed(), Session::stays);
}

TEST_F(SessionDirectory, MovesFromAnUnusablePlaceWhateverTheHazards) {
  place.hazards = {.task_prolog = true, .remove_ipc = true};
  for (const FileSystem& unusable :
       {disk(GiB, GiB), FileSystem{FileSystemKind::disk, GiB, GiB, 3}, FileSystem{},
        FileSystem{FileSystemKind::disk, GiB, GiB, 999, false},
        FileSystem{FileSystemKind::network, TiB, TiB}}) {
    place.usual = unusable;
    EXPECT_EQ(placed(), Session::moves);
  }
}

TEST_F(SessionDirectory, StaysUnderATaskPrologOrRemoveIpc) {
  place.hazards = {.task_prolog = true};
  EXPECT_EQ(placed(), Session::stays);
  place.hazards = {.remove_ipc = true};
  EXPECT_EQ(placed(), Session::stays);
  target.is_nodes_shm = false;
  EXPECT_EQ(placed(), Session::moves_for_windows);
}

TEST_F(SessionDirectory, NeverMovesAWorkingOneToNoexec) {
  target.store.executable = false;
  EXPECT_EQ(placed(), Session::stays);
  place.usual.executable = false;
  EXPECT_EQ(placed(), Session::moves_for_windows);
}

TEST_F(SessionDirectory, AChosenPlaceStaysWhileItHoldsWhatWasDeclared) {
  place.is_chosen = true;
  EXPECT_EQ(placed(), Session::stays);
  target.declared_space = 200 * MiB;
  EXPECT_EQ(placed(), Session::moves_for_windows);
  place.mentions.parameter = true;
  EXPECT_EQ(placed(), Session::stays);
}

TEST(Mentions, CountWhatSetsAPlaceAndNotWhatReadsIt) {
  EXPECT_TRUE(find_mentions("cd x; TMPDIR=/a mpirun b").tmpdir);
  EXPECT_TRUE(find_mentions("echo \"export TMPDIR=/a\"\r\n").tmpdir);
  EXPECT_TRUE(find_mentions("mpirun --mca orte_remote_tmpdir_base /a").parameter);
  const auto reading = find_mentions("# TMPDIR=/a\necho TMPDIR=$TMPDIR $OMPI_MCA_orte_tmpdir_base");
  EXPECT_FALSE(reading.tmpdir || reading.parameter);
  EXPECT_TRUE(find_parameters("a = 1\n orte_tmpdir_base = /a").parameter);
  EXPECT_FALSE(find_parameters("#orte_tmpdir_base = /a").parameter);
}

}  // namespace shmcheck
