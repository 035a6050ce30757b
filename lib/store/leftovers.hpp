// Finding what lies in /dev/shm, and removing what lib/model says must go.
#pragma once

#include <functional>
#include <set>
#include <string>
#include <vector>

#include "model/job_end.hpp"
#include "node/clock.hpp"
#include "store/shm_store.hpp"

namespace shmcheck {

struct Inventory {
  TrimRule rule;
  Time taken{};
  std::vector<Entry> entries{};
  std::vector<Presence> presences{};  ///< of processes
  bool is_whole = false;              ///< if not, nothing may be removed on its word

  /// With these jobs present too.
  std::vector<Fate> fates(const std::vector<Presence>& jobs) const;
  std::vector<Entry> going(const std::vector<Fate>& fates) const;
};

/// It takes no lock, and changes nothing.
Inventory take_inventory(const std::string& shm, const TrimRule& rule, Deadline deadline);

/// Removes those of `going` that are still as they were judged, and returns them.
std::vector<Entry> remove_leftovers(const std::string& shm, const Inventory& inventory,
                                    const std::vector<Entry>& going, Deadline deadline);

}  // namespace shmcheck
