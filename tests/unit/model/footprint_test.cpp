#include "model/footprint.hpp"

#include "tests/unit/property.hpp"
#include "tests/unit/support.hpp"

namespace shmcheck {

TEST(Footprint, FoundingCase) {
  const auto print = footprint({15 * (5000 * MiB + 64), 1, 15, true}, Library::openmpi_3_4, 4096);
  EXPECT_EQ(print.file.size(), 78'643'266'120U);
  EXPECT_EQ(print.window_space(), 82'575'429'426U);
}

TEST(Footprint, OpenMpi5RoundsItsBookkeepingToPages) {
  EXPECT_EQ(footprint({1000, 1, 2}, Library::openmpi_5, 4096).file.size(), 1000U + 4096);
  EXPECT_EQ(footprint({1000, 1, 2}, Library::openmpi_5, 65536).file.size(), 1000U + 65536);
}

TEST(Footprint, NonContiguousPartsStartOnPages) {
  EXPECT_EQ(footprint({3, 1, 3, true}, Library::openmpi_5, 65536).file.data, 3U * 65536);
}

TEST(Footprint, ALoneRankNeedsNoFile) {
  EXPECT_EQ(footprint({GiB, 1, 1}, Library::openmpi_3_4, 4096).windows, 0U);
}

TEST(Footprint, EachWindowHasItsOwnOverhead) {
  const auto print = footprint({1000 * KiB, 500, 2}, Library::openmpi_3_4, 4096);
  EXPECT_EQ(print.windows, 500U * (2048 + 4096 + 192 + 64 + 8));
}

TEST(Footprint, SaturatesInsteadOfWrapping) {
  EXPECT_GE(footprint({unlimited, 1'000'000, 65'535}, Library::any, 65536).space(), unlimited);
}

namespace {

Bytes any_page() { return Bytes{4096} << between(0U, 4U); }
Windows any_windows() {
  return {any_size(), between(1U, 1000U), between(1U, 600U), *rc::gen::arbitrary<bool>()};
}

}  // namespace

TEST(FootprintProperty, TheFootprintGrowsWithEveryInput) {
  EXPECT_TRUE(rc::check([] {
    const Windows small = any_windows();
    const Bytes page = any_page();
    const Windows large{small.total + any_size(), small.count + between(0U, 9U),
                        small.ranks + between(0U, 9U), true};
    const auto before = footprint(small, Library::any, page);
    const auto after = footprint(large, Library::any, page << between(0U, 1U));
    RC_ASSERT(after.space() >= before.space());
    RC_ASSERT(after.memory() >= before.memory());
  }));
}

TEST(FootprintProperty, ThePluginsFootprintCoversEveryLibrary) {
  EXPECT_TRUE(rc::check([] {
    const Windows windows = any_windows();
    const Bytes page = any_page();
    for (const auto library : {Library::openmpi_3_4, Library::openmpi_5}) {
      RC_ASSERT(footprint(windows, Library::any, page).space() >=
                footprint(windows, library, page).space());
    }
  }));
}

}  // namespace shmcheck
