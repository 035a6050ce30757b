#include "model/leftovers.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

namespace shmcheck {
namespace {

/// Adds up entries, counting a file with several names once.
class Tally {
 public:
  Bytes added_by(const Entry& entry) const {
    Bytes size = entry.unlinked_size;
    for (const auto& file : entry.linked) size += counted_.contains(file.inode) ? 0 : file.size;
    return size;
  }
  void add(const Entry& entry) {
    total_ += added_by(entry);
    excuse(entry);
  }
  void excuse(const Entry& entry) {
    for (const auto& file : entry.linked) counted_.insert(file.inode);
  }
  Bytes total() const { return total_; }

 private:
  std::set<std::uint64_t> counted_;
  Bytes total_ = 0;
};

using Arrivals = std::map<std::uint32_t, Time>;

Arrivals earliest_arrivals(const std::vector<Presence>& presences) {
  Arrivals arrivals;
  for (const auto& [uid, since] : presences) {
    Time& earliest = arrivals.try_emplace(uid, since).first->second;
    earliest = std::min(earliest, since);
  }
  return arrivals;
}

/// By the latest change, since a job may have written into what an earlier one made.
bool is_in_use(const Entry& entry, const Arrivals& arrivals) {
  return entry.is_open || entry.is_doubtful ||
         std::ranges::any_of(entry.owners, [&](std::uint32_t owner) {
           const auto arrival = arrivals.find(owner);
           return arrival != arrivals.end() &&
                  arrival->second <= std::max(entry.born, entry.changed);
         });
}

/// `fits` where it must wait for its turn.
Fate first_fate(const Entry& entry, const Arrivals& arrivals, const TrimRule& rule) {
  if (std::ranges::find(entry.owners, 0U) != entry.owners.end()) return Fate::settled;
  if (is_in_use(entry, arrivals)) return Fate::in_use;
  if (!entry.owners.empty() && entry.owners.front() == rule.emptied_user) return Fate::goes;
  return entry.changed < rule.in_order ? Fate::settled : Fate::fits;
}

Tally tally_of(const std::vector<Entry>& entries, const std::vector<Fate>& fates,
               bool with_fitting) {
  Tally tally;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    if (fates[i] == Fate::in_use) tally.excuse(entries[i]);
  }
  for (std::size_t i = 0; i < entries.size(); ++i) {
    if (fates[i] == Fate::settled || (with_fitting && fates[i] == Fate::fits))
      tally.add(entries[i]);
  }
  return tally;
}

}  // namespace

Bytes Entry::size() const { return Tally().added_by(*this); }

std::vector<Fate> judge_leftovers(const std::vector<Entry>& entries,
                                  const std::vector<Presence>& presences, const TrimRule& rule) {
  const Arrivals arrivals = earliest_arrivals(presences);
  std::vector<Fate> fates;
  fates.reserve(entries.size());
  for (const auto& entry : entries) fates.push_back(first_fate(entry, arrivals, rule));

  std::vector<std::size_t> oldest_first(entries.size());
  std::iota(oldest_first.begin(), oldest_first.end(), 0);
  std::ranges::sort(oldest_first, {},
                    [&](std::size_t i) { return std::pair(entries[i].born, entries[i].inode); });
  Tally kept = tally_of(entries, fates, false);
  for (const std::size_t i : oldest_first) {
    if (fates[i] != Fate::fits) continue;
    if (kept.added_by(entries[i]) <= minus(rule.site_size, kept.total())) {
      kept.add(entries[i]);
    } else {
      fates[i] = Fate::goes;
    }
  }
  return fates;
}

bool is_as_judged(const Entry& judged, const Entry& now) {
  // Not by `changed`, which the removal of another name for the same file moves.
  return !now.is_open && !now.is_doubtful && now.inode == judged.inode &&
         now.owners == judged.owners && now.modified == judged.modified &&
         now.files == judged.files && now.size() == judged.size();
}

std::vector<OwnersLeftovers> leftovers_by_owner(const std::vector<Entry>& entries,
                                                const std::vector<Fate>& fates) {
  std::map<std::uint32_t, std::vector<Entry>> owned;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    if (fates[i] != Fate::in_use && entries[i].size() > 0)
      owned[entries[i].owners.at(0)].push_back(entries[i]);
  }
  std::vector<OwnersLeftovers> owners;
  owners.reserve(owned.size());
  for (const auto& [uid, own] : owned) {
    owners.push_back({uid, total_size(own), own.size(),
                      std::ranges::min(own, {}, &Entry::born).born,
                      std::ranges::max(own, {}, &Entry::size).path});
  }
  std::ranges::stable_sort(owners, std::greater(), &OwnersLeftovers::size);
  return owners;
}

Bytes total_size(const std::vector<Entry>& entries) {
  Tally tally;
  for (const auto& entry : entries) tally.add(entry);
  return tally.total();
}

Bytes unused_size(const std::vector<Entry>& entries, const std::vector<Fate>& fates) {
  return tally_of(entries, fates, true).total();
}

}  // namespace shmcheck
