#include "cli/node_status.hpp"

#include <algorithm>

#include "cli/input/site.hpp"
#include "cli/output/terminal.hpp"
#include "node/cgroup.hpp"
#include "node/fault.hpp"
#include "store/disk_store.hpp"
#include "store/leftovers.hpp"
#include "store/release.hpp"

namespace shmcheck {
namespace {

// NHC passes a problem to a shell in single quotes, so none may hold a quote or a user's text.

void read_leftovers(const Host& host, const NodeSite& site, NodeStatus& status) {
  if (status.shm.used() == 0) return;
  std::vector<JobRecord> records;
  for (const auto& job : status.jobs) records.push_back(job.record);
  const TrimRule rule{status.site_size, status.totals.in_order.value_or(file_clock_now())};
  const Inventory found =
      take_inventory(host.shm.path(), rule, in(std::chrono::milliseconds(1500)));
  const auto fates = found.fates(present_jobs(records, {}, {}));
  status.leftovers = leftovers_by_owner(found.entries, fates);
  for (const auto& owner : status.leftovers) status.unaccounted += owner.size;
  if (std::ranges::all_of(records, &JobRecord::private_shm)) status.unaccounted = status.shm.used();

  if (const auto stuck =
          stuck_leftovers(found.entries, fates, status.site_size, site.active_policy())) {
    status.problems.push_back(fmt::format(
        "unused files pin {} in /dev/shm, above its usual {}, most of it owned by uid {}; remove "
        "those that shmcheck node lists",
        format_size(*stuck), format_size(status.site_size), status.leftovers.at(0).uid));
  }
}

void read_state(const Host& host, const NodeSite& site, NodeStatus& status) {
  settle_shm(host, allowed_growth(site.active_policy()), true);
  status.shm = host.shm.read();
  status.totals = host.totals();
  status.faults = host.ledger.faults();
  status.site_size = status.totals.site_size_given(status.shm.size);
  for (const auto& slot : host.ledger.slots()) {
    if (slot.has_ended()) continue;
    if (slot.record) {
      const auto sample = read_sample(slot.record->cgroup);
      status.jobs.push_back({*slot.record, sample ? std::optional(sample->shared) : std::nullopt});
    } else {
      status.problems.push_back(fmt::format(
          "the record of job {} is corrupt; run shmcheck clean once it has ended", slot.number));
    }
  }
  if (status.shm.kind == FileSystemKind::memory) read_leftovers(host, site, status);
  // Any user can make one of these, so they must not fail a health check.
  for (const auto& stray : stray_directories(host, disk_places(site.policy, site.node.tmp_fs))) {
    status.stray_directories.push_back(stray.path);
  }
}

}  // namespace

std::optional<SitePolicy> NodeSite::active_policy() const {
  return is_disabled() ? std::nullopt : policy;
}

NodeSite read_node_site(const std::string& node_name) {
  const auto conf = SlurmConf::find();
  NodeSite site{describe_this_node(conf, node_name)};
  const auto lines = conf ? find_site_lines(*conf) : std::vector<PlugstackLine>{};
  if (!lines.empty() && lines.front().policy()) site.policy = *lines.front().policy();
  return site;
}

NodeStatus read_node_status(const NodeSite& site) {
  const ShmMount shm;
  NodeStatus status{.node = site.node,
                    .memory = read_memory(),
                    .shm = shm.read(),
                    .disk_path = shared_disk_path(site.policy, site.node.tmp_fs),
                    .disabled = is_disabled()};
  status.disk = file_system_at(status.disk_path);
  status.site_size = status.shm.size;
  status.unaccounted = status.shm.used();
  if (status.shm.kind != FileSystemKind::memory || !status.shm.writable) {
    status.problems.emplace_back("/dev/shm is not a writable tmpfs; mount one there");
  }
  const auto ledger = Ledger::open(complain);
  if (!ledger) return status;
  try {
    status.unaccounted = 0;
    read_state({*ledger, shm}, site, status);
  } catch (const Fault& fault) {
    status.problems.emplace_back(fault.what());
  }
  return status;
}

}  // namespace shmcheck
