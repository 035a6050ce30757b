// How large /dev/shm should be.
#pragma once

#include <optional>

#include "model/records.hpp"
#include "model/site_policy.hpp"

namespace shmcheck {

/// Without enforced limits nothing else keeps jobs from filling the RAM, so a tenth is held back.
Bytes growth_ceiling(const SitePolicy& policy, Bytes ram, bool limits_are_enforced);

/// The size that leaves `room` free. It is never below the site's size or the use.
Bytes wanted_size(Bytes site_size, Bytes used, Bytes room, Bytes ceiling);

enum class Growth {
  none,     ///< the plugin is off, so it only gives back
  restore,  ///< it also takes back room that something else took away
  claim,    ///< a job has just claimed room
};

/// `policy` is none under a bad site line or the disable file.
Growth allowed_growth(const std::optional<SitePolicy>& policy);

struct Resize {
  NodeRecord totals;          ///< to save first
  std::optional<Bytes> size;  ///< none: it is right as it is
  bool restores = false;      ///< something else had taken the room away
};

Resize plan_resize(NodeRecord totals, const FileSystem& shm, Growth growth, Time now);

}  // namespace shmcheck
