#include "model/decision.hpp"

#include "tests/unit/property.hpp"
#include "tests/unit/support.hpp"

namespace shmcheck {

class Deciding : public testing::Test {
 protected:
  Decision on(const JobOption& asked, std::optional<Bytes> memory) const {
    return decide({asked, 2, memory}, node, policy);
  }

  Node node = small_node();
  SitePolicy policy;
};

TEST_F(Deciding, RoomHoldsAWindowAsLargeAsTheJobsMemory) {
  const auto grown = on({}, GiB);
  EXPECT_EQ(grown.store, Store::shm);
  EXPECT_GT(grown.claims.room, with_margin(GiB));
  EXPECT_EQ(grown.usable, GiB);
}

TEST_F(Deciding, WithoutAGrantThereIsRoomOnlyForADeclaredSize) {
  EXPECT_EQ(on(option(""), std::nullopt).room, 0U);
  EXPECT_GT(on(option("1G"), std::nullopt).room, GiB);
}

TEST_F(Deciding, WindowsOnDiskStillGetRoom) {
  const auto moved = on(option("400M"), 100 * MiB);
  EXPECT_EQ(moved.store, Store::disk);
  EXPECT_GT(moved.room, 400 * MiB);
}

TEST_F(Deciding, AGuessIsHeldNeitherAgainstFreeMemoryNorAgainstTheCeiling) {
  node.free_memory = node.ceiling = MiB;
  EXPECT_EQ(on(option(""), 32 * GiB).store, Store::shm);
  EXPECT_EQ(on(option("1G"), 32 * GiB).in_memory.limit, Limit::free_memory);
}

TEST_F(Deciding, TheCeilingBoundsADeclaredSizeButNeverTakesTheSitesSize) {
  node.ceiling = 300 * MiB;
  EXPECT_EQ(on(option("400M"), GiB).in_memory.limit, Limit::ceiling);
  EXPECT_EQ(on(option("400M"), GiB).store, Store::disk);
  node.shm = tmpfs(GiB);
  EXPECT_EQ(on(option("400M"), GiB).store, Store::shm);
}

TEST_F(Deciding, AGuessNeverMovesWindowsAndRejectsOnlyWhereNoStoreCouldHoldIt) {
  policy.grow = false;
  EXPECT_EQ(on(option(""), 400 * MiB).store, Store::shm);
  EXPECT_EQ(on(option(""), 400 * MiB).claims, Claims{});
  EXPECT_EQ(on(option(""), GiB).store, std::nullopt);
}

TEST_F(Deciding, MemoryNeedsNoMarginButADiskNeedsItAndTheSessionsFiles) {
  EXPECT_EQ(on(option("1000M"), 1003 * MiB).store, Store::shm);
  EXPECT_EQ(on(option("479M"), 100 * MiB).store, Store::disk);
  EXPECT_EQ(on(option("480M"), 100 * MiB).store, std::nullopt);
}

TEST_F(Deciding, TheStoreItemNarrowsTheChoiceAndAFixedStoreBeatsIt) {
  EXPECT_EQ(on(option("200M,store=memory"), 100 * MiB).store, std::nullopt);
  EXPECT_EQ(on(option("10M,store=disk"), GiB).store, Store::disk);
  EXPECT_EQ(decide({option("10M,store=disk"), 2, GiB, {}, Store::shm}, node, policy).store,
            Store::shm);
  EXPECT_EQ(decide({option("200M"), 2, 100 * MiB, {}, Store::shm}, node, policy).store,
            std::nullopt);
}

TEST_F(Deciding, EachFaultOfADiskKeepsItFromBeingAStore) {
  const auto limit_with = [&](auto&& fault) {
    node = small_node();
    fault();
    EXPECT_EQ(on(option("200M"), 100 * MiB).store, std::nullopt);
    return on(option("200M"), 100 * MiB).on_disk.limit;
  };
  EXPECT_EQ(limit_with([&] { node.tmp_disk = 100 * MiB; }), Limit::tmp_disk);
  EXPECT_EQ(limit_with([&] { node.disk.kind = FileSystemKind::network; }), Limit::no_disk);
  EXPECT_EQ(limit_with([&] { node.disk.free_inodes = 5; }), Limit::disk_inodes);
  EXPECT_EQ(limit_with([&] { node.disk.writable = false; }), Limit::disk_read_only);
  EXPECT_EQ(limit_with([&] { node.shm.free_inodes = 1; }), Limit::shm_inodes);
  EXPECT_EQ(limit_with([&] { node.disk.kind = FileSystemKind::memory; }), Limit::job_memory);
}

TEST_F(Deciding, GrowNoGivesNoRoomAndTransportMustStillFit) {
  policy.grow = false;
  EXPECT_EQ(on({}, GiB).room, 0U);
  EXPECT_EQ(on(option("200M"), GiB).store, Store::disk);
  node.shm.free = MiB;
  EXPECT_EQ(on(option("200M"), GiB).store, std::nullopt);
}

TEST_F(Deciding, AnUncheckedJobIsNeverRejectedAndReservesNothing) {
  policy.grow = false;
  node.shm.free = node.disk.free = 0;
  EXPECT_EQ(on({}, GiB).store, Store::shm);
  EXPECT_EQ(on({}, GiB).claims, Claims{});
}

TEST_F(Deciding, WrittenReservationsAreNotCountedTwice) {
  const Request request{option("150M,store=disk"), 2, GiB};
  node.others.disk = 300 * MiB;
  node.disk.free = 212 * MiB;
  EXPECT_EQ(decide(request, node, policy).store, std::nullopt);
  EXPECT_TRUE(written_matters(request, node, policy));
  node.written.disk = 300 * MiB;
  EXPECT_EQ(decide(request, node, policy).store, Store::disk);
  EXPECT_FALSE(written_matters({option("400M,store=disk"), 2, GiB}, node, policy));
}

TEST_F(Deciding, ANodeIsBusyOnlyWhereReservationsAloneAreInTheWay) {
  node.others.disk = 300 * MiB;
  EXPECT_TRUE(on(option("400M"), 100 * MiB).busy);
  EXPECT_FALSE(on(option("600M"), 100 * MiB).busy);
  node.disk.free = 50 * MiB;  // more is gone than was reserved
  EXPECT_FALSE(on(option("400M"), 100 * MiB).busy);
}

TEST_F(Deciding, OneJobLeavesATenthOfAStoreToOthers) {
  EXPECT_EQ(on(option("470M,store=disk"), GiB).claims.disk, 512 * MiB - 512 * MiB / 10);
}

TEST_F(Deciding, AJobsOwnShmClaimsNothingOfTheNodes) {
  node.shm_owner = ShmOwner::private_store;
  const auto own = on(option("10M,private"), GiB);
  EXPECT_EQ(own.store, Store::private_shm);
  EXPECT_EQ(own.claims.room + own.claims.shm, 0U);
}

// Jobs write some of what they reserved, which takes from free space and counts as written.
TEST(DecisionProperty, ReservationsAndForeignUseNeverExceedCapacity) {
  EXPECT_TRUE(rc::check([] {
    const Bytes ram = between(GiB, 64 * GiB);
    Node node{.total_memory = ram,
              .free_memory = ram - between<Bytes>(0, ram / 2),
              .shm = tmpfs(between(64 * MiB, ram)),
              .ceiling = between(64 * MiB, ram),
              .disk = disk(between(MiB, 64 * GiB)),
              .tmp_disk = between(MiB, 64 * GiB)};
    const Node idle = node;
    const SitePolicy policy{.grow = either()};
    for (int job = 0; job < 40; ++job) {
      const JobOption asked{.check = true,
                            .size = between<Bytes>(0, 8 * GiB),
                            .store = static_cast<StoreChoice>(between(0, 2))};
      const Request request{asked, between(1U, 8U), between(MiB, 8 * GiB)};
      const Decision decision = decide(request, node, policy);
      Node unwritten = idle;
      unwritten.others = node.others;
      RC_ASSERT(decide(request, unwritten, policy).store == decision.store);

      const Claims& claims = decision.claims;
      const Claims written{0, between<Bytes>(0, claims.memory),
                           between<Bytes>(0, std::min(claims.shm, node.shm.free)),
                           between<Bytes>(0, claims.disk)};
      node.others = node.others + claims;
      node.written = node.written + written;
      node.free_memory -= written.memory;
      node.shm.free -= written.shm;
      node.disk.free -= written.disk;
      RC_ASSERT(node.others.memory <= idle.free_memory);
      RC_ASSERT(node.others.shm <= std::max(node.shm.size, policy.grow ? node.ceiling : 0));
      RC_ASSERT(node.others.disk <= std::min(node.disk.size, *node.tmp_disk));
    }
  }));
}

}  // namespace shmcheck
