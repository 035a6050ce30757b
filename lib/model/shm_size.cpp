#include "model/shm_size.hpp"

namespace shmcheck {

Bytes growth_ceiling(const SitePolicy& policy, Bytes ram, bool limits_are_enforced) {
  const Portion most = policy.max.value_or(Portion{limits_are_enforced ? 100U : 90U, true});
  return most.of(ram) / MiB * MiB;
}

Bytes wanted_size(Bytes site_size, Bytes used, Bytes room, Bytes ceiling) {
  // What lies above the site's size counts against nobody: others still get a stock node's space.
  const Bytes free = used > site_size ? std::max(room, site_size) : room;
  if (used + free <= site_size) return site_size;
  return std::max({site_size, used, std::min(round_up(used + free, MiB), ceiling)});
}

Growth allowed_growth(const std::optional<SitePolicy>& policy) {
  return policy && policy->grow && !policy->dry_run ? Growth::restore : Growth::none;
}

Resize plan_resize(NodeRecord totals, const FileSystem& shm, Growth growth, Time now) {
  const Bytes site_size = totals.site_size_given(shm.size);
  const bool was_changed = totals.set_size && shm.size != totals.set_size;
  const Bytes wanted =
      wanted_size(site_size, shm.used(), totals.claims.room, totals.ceiling.value_or(unlimited));
  // A job's own use eats into its room, so use alone is no reason to grow again.
  const bool may_grow = growth == Growth::claim || (growth == Growth::restore && was_changed);
  const Bytes size = may_grow ? wanted : std::min(shm.size, wanted);

  Resize resize{.restores = was_changed && size > shm.size};
  // Room that the plugin may not take back now stays owed.
  if (size == shm.size && size < wanted && was_changed) {
    resize.totals = std::move(totals);
    return resize;
  }
  if (size > site_size && (shm.size <= site_size || !totals.in_order)) totals.in_order = now;
  if (size != shm.size) resize.size = size;
  if (resize.size) {
    totals.previous_size = shm.size;
  } else if (was_changed || totals.previous_size > size) {
    totals.previous_size.reset();
  }
  totals.site_size = site_size;
  totals.set_size = size;
  resize.totals = std::move(totals);
  return resize;
}

}  // namespace shmcheck
