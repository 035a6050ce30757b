// Seeded: `make check-unit` fixes RC_PARAMS.
#include <rapidcheck.h>

#include "model/hostlist.hpp"
#include "model/plan.hpp"
#include "tests/unit/support.hpp"

namespace shmcheck {
namespace {

template <class T>
T between(T least, T most) {
  return *rc::gen::resize(100, rc::gen::inRange<T>(least, most + 1));
}

Bytes any_size() { return between<Bytes>(0, Bytes{1} << between(1U, 42U)); }
Bytes any_page() { return Bytes{4096} << between(0U, 4U); }
Windows any_windows() {
  return {any_size(), between(1U, 1000U), between(1U, 600U), *rc::gen::arbitrary<bool>()};
}

}  // namespace

TEST(Property, TheFootprintGrowsWithEveryInput) {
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

TEST(Property, ThePluginsFootprintCoversEveryLibrary) {
  EXPECT_TRUE(rc::check([] {
    const Windows windows = any_windows();
    const Bytes page = any_page();
    for (const auto library : {Library::openmpi_3_4, Library::openmpi_5}) {
      RC_ASSERT(footprint(windows, Library::any, page).space() >=
                footprint(windows, library, page).space());
    }
  }));
}

TEST(Property, AdmittedReservationsNeverExceedCapacity) {
  EXPECT_TRUE(rc::check([] {
    const Bytes ram = between(GiB, 64 * GiB);
    const Bytes shm = between(64 * MiB, ram);
    const Bytes disk = between(MiB, 64 * GiB);
    Node node{.total_memory = ram,
              .free_memory = ram,
              .shm = {FileSystemKind::memory, shm, shm},
              .tmp = {FileSystemKind::disk, disk, disk},
              .tmp_disk = between(MiB, 64 * GiB)};
    const SitePolicy policy{.grow = *rc::gen::arbitrary<bool>()};
    std::vector<Claims> held;
    for (int event = 0; event < 60; ++event) {
      if (!held.empty() && between(0, 3) == 0) {
        node.others = node.others - held.back();
        held.pop_back();
      }
      const JobOption asked{.check = true,
                            .size = between<Bytes>(0, 8 * GiB),
                            .store = static_cast<StoreChoice>(between(0, 2))};
      held.push_back(decide({asked, between(1U, 8U), between(MiB, 8 * GiB)}, node, policy).claims);
      node.others = node.others + held.back();
      RC_ASSERT(node.others.memory <= ram);
      RC_ASSERT(node.others.shm <= shm);
      RC_ASSERT(node.others.disk <= std::min(disk, node.tmp_disk));
    }
  }));
}

TEST(Property, FoldedHostsExpandToTheSameSet) {
  EXPECT_TRUE(rc::check([] {
    std::set<std::string> names;
    for (int count = between(1, 40); count > 0; --count) {
      names.insert(fmt::format("{}{:0{}}", between(0, 1) == 0 ? "n" : "r1-gpu", between(0, 120),
                               between(1, 3)));
    }
    const auto expanded = expand_hosts(fold_hosts({names.begin(), names.end()})).value();
    RC_ASSERT(expanded.size() == names.size());
    RC_ASSERT(std::set(expanded.begin(), expanded.end()) == names);
  }));
}

}  // namespace shmcheck
