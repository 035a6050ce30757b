#include "store/leftovers.hpp"

#include "tests/unit/store/fake_host.hpp"

namespace shmcheck {

class Removing : public FakeHost {
 protected:
  Inventory inventory() const { return take_inventory(shm->path(), {}, later); }
  std::size_t remove(const Inventory& found) const {
    return remove_leftovers(shm->path(), found, found.entries, later).size();
  }

  const Deadline later = in(std::chrono::minutes(1));
};

TEST_F(Removing, ADirectoryIsOneEntryAndAFileWithTwoNamesGoesWithBoth) {
  write("shm/dir/a/file", "x");
  std::filesystem::create_hard_link(write("shm/one", "x"), path("shm/two"));
  const auto found = inventory();
  EXPECT_EQ(found.entries.size(), 3U);
  EXPECT_EQ(remove(found), 3U);
  EXPECT_TRUE(std::filesystem::is_empty(path("shm")));
}

TEST_F(Removing, WhatWasReplacedGrownOrRenamedSinceItWasJudgedStays) {
  for (const char* name : {"shm/replaced", "shm/dir/file", "shm/renamed"}) write(name, "x");
  const auto found = inventory();
  std::filesystem::rename(write("shm/new", "x"), path("shm/replaced"));
  write("shm/dir/more", "x");
  std::filesystem::rename(path("shm/renamed"), path("shm/elsewhere"));
  EXPECT_EQ(remove(found), 0U);
  EXPECT_TRUE(exists("shm/replaced") && exists("shm/dir/file") && exists("shm/elsewhere"));
}

TEST_F(Removing, NothingGoesOnTheWordOfAnUnfinishedWalk) {
  write("shm/file", "x");
  Inventory found = inventory();
  found.is_whole = take_inventory(shm->path(), {}, in({})).is_whole;
  EXPECT_THAT(found.going({Fate::goes}), IsEmpty());
}

}  // namespace shmcheck
