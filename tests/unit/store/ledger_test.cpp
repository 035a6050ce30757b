#include "store/ledger.hpp"

#include "node/fault.hpp"
#include "tests/unit/store/fake_host.hpp"

namespace shmcheck {

TEST_F(FakeHost, LedgerRebuildsItsSumsFromTheJobs) {
  ledger->save("job.1", {.id = {1, 5}, .claims = {.room = 1, .disk = 10}, .site_size = 7});
  ledger->save("job.2", {.id = {2, 5}, .claims = {.disk = 20}});
  write("state/node", "garbage");
  EXPECT_EQ(ledger->node(99).claims.disk, 30U);
  EXPECT_EQ(ledger->node(99).site_size_given(99), 7U);
}

TEST_F(FakeHost, LedgerGivesUpOnAHeldLock) {
  const Lock held = ledger->lock();
  EXPECT_THROW(static_cast<void>(ledger->lock(std::chrono::seconds(0))), Fault);
}

TEST_F(FakeHost, LedgerKeepsARecordForEachNodeOfAHost) {
  for (const char* node : {"a", "b"})
    ledger->save(ledger->slot(1, node).file, {.id = {1, 5}, .node = node});
  EXPECT_TRUE(ledger->has_other_record(ledger->slot(1, "a")));
  ledger->forget(ledger->slot(1, "a"));
  EXPECT_EQ(ledger->slot(1, "b").record->node, "b");
  EXPECT_FALSE(ledger->slot(1, "a").record);
}

}  // namespace shmcheck
