#include "model/plan.hpp"

#include "report/plan_text.hpp"
#include "tests/unit/support.hpp"

namespace shmcheck {

class Deciding : public testing::Test {
 protected:
  Plan plan(const JobOption& asked, Bytes memory) const {
    return decide({asked, 2, memory}, node, policy);
  }

  Node node{.total_memory = 64 * GiB,
            .free_memory = 60 * GiB,
            .shm = {FileSystemKind::memory, 64 * MiB, 64 * MiB},
            .tmp = {FileSystemKind::disk, 512 * MiB, 512 * MiB}};
  SitePolicy policy;
};

TEST_F(Deciding, GrowsForAWindowAsLargeAsTheJobsMemoryBesideOthers) {
  node.others.room = 5 * GiB;
  node.shm.free = 4 * MiB;
  const auto grown = plan({}, GiB);
  EXPECT_EQ(grown.store, Store::shm);
  EXPECT_GT(grown.claims.room, with_margin(GiB));
  EXPECT_EQ(grown.grow_to, 60 * MiB + 5 * GiB + grown.claims.room);
  EXPECT_EQ(grown.usable, GiB);
}

TEST_F(Deciding, WithoutAGrantGrowsOnlyForADeclaredSize) {
  EXPECT_EQ(plan(option(""), 0).grow_to, 0U);
  EXPECT_GT(plan(option("1G"), 0).grow_to, GiB);
}

TEST_F(Deciding, AGuessIsNotHeldAgainstFreeMemory) {
  node.free_memory = MiB;
  EXPECT_EQ(plan(option(""), 32 * GiB).store, Store::shm);
  EXPECT_EQ(plan(option("1G"), 32 * GiB).in_memory.limit, Limit::free_memory);
}

TEST_F(Deciding, MemoryNeedsNoMarginButADiskDoes) {
  EXPECT_EQ(plan(option("1000M"), 1003 * MiB).store, Store::shm);
  EXPECT_EQ(plan(option("487M"), 100 * MiB).store, Store::disk);
  EXPECT_EQ(plan(option("488M"), 100 * MiB).store, std::nullopt);
}

TEST_F(Deciding, TheStoreItemNarrowsTheChoice) {
  EXPECT_EQ(plan(option("200M,store=memory"), 100 * MiB).store, std::nullopt);
  EXPECT_EQ(plan(option("10M,store=disk"), GiB).store, Store::disk);
}

TEST_F(Deciding, TmpDiskBoundsALargerDisk) {
  node.tmp_disk = 100 * MiB;
  EXPECT_EQ(plan(option("200M"), 100 * MiB).on_disk.limit, Limit::tmp_disk);
}

TEST_F(Deciding, ANetworkOrMissingDiskIsNoStore) {
  for (const auto kind : {FileSystemKind::network, FileSystemKind::missing}) {
    node.tmp.kind = kind;
    EXPECT_EQ(plan(option("200M"), 100 * MiB).store, std::nullopt);
    EXPECT_FALSE(plan({}, MiB).directory_on_disk);
  }
}

TEST_F(Deciding, GrowNoNeverResizesAndTransportMustStillFit) {
  policy.grow = false;
  EXPECT_EQ(plan({}, GiB).grow_to, 0U);
  EXPECT_EQ(plan(option("200M"), GiB).store, Store::disk);
  node.shm.free = MiB;
  EXPECT_EQ(plan(option("200M"), GiB).store, std::nullopt);
}

TEST_F(Deciding, AnUncheckedJobIsNeverRejectedAndReservesNothing) {
  policy.grow = false;
  node.shm.free = node.tmp.free = 0;
  EXPECT_EQ(plan({}, GiB).store, Store::shm);
  EXPECT_EQ(plan({}, GiB).claims, Claims{});
}

TEST_F(Deciding, WrittenReservationsAreNotCountedTwice) {
  node.others.disk = 300 * MiB;
  node.tmp.free = 212 * MiB;
  EXPECT_EQ(plan(option("150M,store=disk"), GiB).store, std::nullopt);
  node.written.disk = 300 * MiB;
  EXPECT_EQ(plan(option("150M,store=disk"), GiB).store, Store::disk);
}

TEST_F(Deciding, AJobsOwnShmClaimsNoRoomOnTheNode) {
  node.shm_owner = ShmOwner::private_store;
  EXPECT_EQ(plan(option("private"), GiB).claims.room, 0U);
  EXPECT_GT(plan(option("huge"), GiB).grow_to, node.total_memory);
}

TEST_F(Deciding, ARejectionGivesNeedCapacityAndCure) {
  const Request request{option("1G"), 2, 100 * MiB};
  EXPECT_EQ(rejection_text("n1", request, decide(request, node, policy)),
            "node n1 cannot hold 1024 MiB of windows (declared) for 2 ranks: in memory it needs "
            "1026 MiB, and the job's memory is 100 MiB; "
            "on disk it needs 1075.2 MiB, and TmpFS has 512 MiB free and unreserved. To run, ask "
            "for --mem=1027M plus the program's other memory, "
            "or pick nodes with --tmp=1076M, or put fewer ranks or smaller windows on each node.");
}

TEST(Release, ShrinksToTheSiteSizeOrWhatIsStillNeeded) {
  EXPECT_EQ(size_after_release({FileSystemKind::memory, GiB, GiB}, 64 * MiB, 0), 64 * MiB);
  EXPECT_EQ(size_after_release({FileSystemKind::memory, GiB, 900 * MiB}, 64 * MiB, 200 * MiB),
            324 * MiB);
  EXPECT_EQ(size_after_release({FileSystemKind::memory, GiB, 0}, 64 * MiB, GiB), GiB);
}

}  // namespace shmcheck
