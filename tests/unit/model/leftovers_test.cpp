#include "model/leftovers.hpp"

#include "tests/unit/property.hpp"
#include "tests/unit/support.hpp"

namespace shmcheck {
namespace {

using enum Fate;

Entry file(std::uint32_t owner, int born, Bytes size) {
  return {.inode = static_cast<std::uint64_t>(born),
          .owners = {owner},
          .born = at(born),
          .changed = at(born),
          .unlinked_size = size};
}

const TrimRule rule{64, at(100)};

struct Scene {
  std::vector<Entry> entries;
  std::vector<Presence> presences;
};

Scene any_scene() {
  Scene scene;
  for (int count = between(0, 25); count > 0; --count) {
    Entry& entry =
        scene.entries.emplace_back(file(between(0U, 4U), between(90, 200), between<Bytes>(0, 90)));
    entry.inode = scene.entries.size();
    entry.changed += std::chrono::seconds(between(0, 20));
    entry.is_open = between(0, 9) == 0;
    entry.is_doubtful = between(0, 19) == 0;
  }
  for (int count = between(0, 3); count > 0; --count)
    scene.presences.push_back({between(1U, 4U), at(between(90, 220))});
  return scene;
}

}  // namespace

TEST(Leftovers, GoOldestFirstAndOneThatStillFitsStays) {
  EXPECT_THAT(
      judge_leftovers({file(1, 130, 10), file(2, 110, 50), file(1, 120, 20), file(1, 140, 5)}, {},
                      rule),
      ElementsAre(fits, fits, goes, goes));
}

TEST(Leftovers, RootsAndUnchangedOnesStayAndCountFirst) {
  EXPECT_THAT(
      judge_leftovers({file(1, 110, 10), file(0, 150, 30), file(2, 50, 30), file(1, 160, 0)},
                      {{0, at(0)}}, rule),
      ElementsAre(goes, settled, settled, fits));
}

TEST(Leftovers, AnOlderJobOrProcessOfAnyOwnerHoldsThemAndTheyCountAgainstNobody) {
  Entry shared = file(3, 130, 500);
  shared.owners.push_back(1);
  EXPECT_THAT(judge_leftovers({file(1, 110, 500), file(1, 130, 500), shared, file(2, 140, 60)},
                              {{1, at(120)}}, rule),
              ElementsAre(goes, in_use, in_use, fits));
}

TEST(Leftovers, AJobHoldsWhatItWroteIntoAnOlderEntry) {
  Entry rewritten = file(1, 110, 500);
  rewritten.changed = at(130);
  EXPECT_THAT(judge_leftovers({rewritten}, {{1, at(120)}}, rule), ElementsAre(in_use));
}

TEST(Leftovers, AFileWithTwoNamesCountsOnce) {
  Entry name = file(1, 110, 0);
  name.linked = {{5, 40}};
  EXPECT_THAT(judge_leftovers({name, name, file(1, 120, 24)}, {}, rule),
              ElementsAre(fits, fits, fits));
}

TEST(Leftovers, RemoveTakesAllOfOneUsersThatAreNotInUse) {
  Entry open = file(1, 120, 1);
  open.is_open = true;
  EXPECT_THAT(judge_leftovers({file(1, 50, 1), open, file(2, 110, 1)}, {}, {64, at(100), 1}),
              ElementsAre(goes, in_use, fits));
  EXPECT_THAT(judge_leftovers({file(0, 110, 1)}, {}, {64, at(100), 0}), ElementsAre(settled));
}

TEST(Leftovers, OneThatChangedSinceItWasJudgedIsKept) {
  const Entry judged = file(1, 110, 500);
  EXPECT_TRUE(is_as_judged(judged, judged));
  for (const auto change : {+[](Entry& e) { e.is_open = true; }, +[](Entry& e) { ++e.inode; },
                            +[](Entry& e) { ++e.files; }, +[](Entry& e) { e.modified = at(5); },
                            +[](Entry& e) { e.owners = {2}; }}) {
    Entry now = judged;
    change(now);
    EXPECT_FALSE(is_as_judged(judged, now));
  }
}

TEST(LeftoversProperty, NothingInUseOldOrRootsEverGoes) {
  EXPECT_TRUE(rc::check([] {
    const auto scene = any_scene();
    const auto fates = judge_leftovers(scene.entries, scene.presences, rule);
    for (std::size_t i = 0; i < fates.size(); ++i) {
      const Entry& entry = scene.entries[i];
      if (fates[i] != goes) continue;
      RC_ASSERT(!entry.is_open && !entry.is_doubtful && entry.owners[0] != 0U &&
                entry.changed >= rule.in_order);
      for (const auto& present : scene.presences)
        RC_ASSERT(present.uid != entry.owners[0] || present.since > entry.changed);
    }
  }));
}

TEST(LeftoversProperty, WhatStaysFitsAndWhatGoesDidNotInItsTurn) {
  EXPECT_TRUE(rc::check([] {
    const auto scene = any_scene();
    const auto& entries = scene.entries;
    const auto fates = judge_leftovers(entries, scene.presences, rule);
    const auto kept_before = [&](Time time) {
      Bytes sum = 0;
      for (std::size_t i = 0; i < fates.size(); ++i) {
        if (fates[i] == settled || (fates[i] == fits && entries[i].born <= time))
          sum += entries[i].size();
      }
      return sum;
    };
    RC_ASSERT(unused_size(entries, fates) <= std::max(rule.site_size, kept_before(at(0))));
    for (std::size_t i = 0; i < fates.size(); ++i) {
      if (fates[i] == goes)
        RC_ASSERT(kept_before(entries[i].born) + entries[i].size() > rule.site_size);
    }
  }));
}

TEST(LeftoversProperty, ANewerEntryNeverCostsAnOlderOneAndASecondPassTakesNothing) {
  EXPECT_TRUE(rc::check([] {
    auto scene = any_scene();
    const auto before = judge_leftovers(scene.entries, scene.presences, rule);
    scene.entries.push_back(file(between(1U, 4U), 300, between<Bytes>(0, 500)));
    const auto after = judge_leftovers(scene.entries, scene.presences, rule);
    RC_ASSERT(std::equal(before.begin(), before.end(), after.begin()));
    std::vector<Entry> rest;
    for (std::size_t i = 0; i < after.size(); ++i) {
      if (after[i] != goes) rest.push_back(scene.entries[i]);
    }
    RC_ASSERT(std::ranges::count(judge_leftovers(rest, scene.presences, rule), goes) == 0);
  }));
}

}  // namespace shmcheck
