#include "store/release.hpp"

#include <unistd.h>

#include <algorithm>
#include <set>

#include "node/fault.hpp"
#include "node/processes.hpp"
#include "store/job_directory.hpp"
#include "store/private_store.hpp"

namespace shmcheck {
namespace {

constexpr std::chrono::seconds patience(10);

void attempt(const Ledger& ledger, auto&& write) {
  try {
    write();
  } catch (const Fault& fault) {
    ledger.log(fault.what());  // a full /run must not keep the rest from being undone
  }
}

/// Its disk stays reserved until it is free again, so that a job which needs it waits.
JobRecord remains_of(const JobRecord& job, const SetAside& aside) {
  return {.id = job.id,
          .name = job.name,
          .started = job.started,
          .claims = {.disk = job.claims.disk},
          .disk_directory = job.disk_directory.empty() ? aside.linked : job.disk_directory,
          .disk_device = job.disk_device,
          .shm_directory = aside.directory};
}

std::optional<StrayDirectory> as_stray(const Visit& visit, const std::string& place, bool is_shm) {
  const auto job = job_of_directory(visit.name);
  if (!job || visit.file.is_closed) return std::nullopt;
  const bool is_plain = job_directory_path(place, *job).ends_with("/" + visit.name);
  const bool is_link = is_plain && !visit.file.is_directory && visit.file.owner == geteuid();
  // Only /dev/shm holds the name without its random part.
  if ((is_plain && !is_shm) ||
      !(is_link || (visit.file.is_directory && visit.file.owner == job->uid))) {
    return std::nullopt;
  }
  return StrayDirectory{*job, fmt::format("{}/{}", place, visit.name), visit.file.born};
}

}  // namespace

bool retire_job(const Host& host, const Slot& seen, std::optional<uid_t> uid) {
  const Ledger& ledger = host.ledger;
  Fd private_store;  // closes after the lock
  const Lock held = ledger.lock(patience);
  NodeRecord totals = host.totals();  // a corrupt one is rebuilt while this record still exists
  const Slot slot = ledger.reread(seen);
  const auto run_of = [](const Slot& one) {
    return one.record ? std::pair(one.record->started, one.record->stepd)
                      : std::pair<Time, std::uint32_t>();
  };
  if (run_of(slot) != run_of(seen)) return false;

  const JobRecord job = slot.record.value_or(JobRecord{.id = {slot.number, uid.value_or(0)}});
  SetAside aside;
  if (!ledger.has_other_record(slot)) {
    private_store = detach_private_store(ledger, slot.number);
    if (slot.record || uid) aside = set_aside(host.shm.path(), job.id);
  }
  totals.subtract(job);
  if (const JobRecord remains = remains_of(job, aside);
      !remains.disk_directory.empty() || !remains.shm_directory.empty()) {
    const auto file = fmt::format("ended.{}.{:x}", slot.number,
                                  std::chrono::steady_clock::now().time_since_epoch().count());
    attempt(ledger, [&] {
      ledger.save(file, remains);
      totals.add(remains);
    });
  }
  ledger.forget(slot);
  attempt(ledger, [&] { ledger.save(totals); });
  return true;
}

std::vector<std::uint32_t> finish_ended(const Host& host, Directories which, Deadline deadline) {
  std::vector<std::uint32_t> unfinished;
  for (const auto& slot : host.ledger.ended_slots()) {
    const JobRecord job = slot.record.value_or(JobRecord{});
    const bool skips_disk = which == Directories::in_memory && !job.disk_directory.empty();
    const bool memory_is_gone = remove_job_directory(job.shm_directory, job.id.uid, deadline);
    if (skips_disk) continue;
    const bool is_gone =
        remove_job_directory(job.disk_directory, job.id.uid, deadline) && memory_is_gone;
    if (!is_gone) unfinished.push_back(slot.number);

    const Lock held = host.ledger.lock(patience);
    NodeRecord totals = host.totals();
    auto rest = host.ledger.reread(slot).record;
    if (rest) totals.subtract(*rest);
    if (is_gone || !rest) {
      host.ledger.forget(slot);
    } else {
      rest->claims = {};  // no job should wait for what may never go
      host.ledger.save(slot.file, *rest);
    }
    host.ledger.save(totals);
  }
  return unfinished;
}

std::vector<StrayDirectory> stray_directories(const Host& host,
                                              std::vector<std::string> disk_places) {
  disk_places.push_back(host.shm.path());
  std::vector<StrayDirectory> strays;
  for (const auto& place : std::set(disk_places.begin(), disk_places.end())) {
    const Place inside(place + "/.");
    if (!file_system_of(inside.parent).is_local()) continue;
    const auto meet = [&](const Visit& visit) {
      if (auto stray = as_stray(visit, place, place == host.shm.path())) strays.push_back(*stray);
      return false;
    };
    for (const auto& name : list_directory(inside.parent).value_or(std::vector<std::string>{})) {
      if (job_of_directory(name)) walk_tree(inside.parent, name, {meet}, {});
    }
  }
  // Read afterwards, since a record is written before its directory is made.
  std::set<std::uint32_t> known;
  for (const auto& slot : host.ledger.slots()) known.insert(slot.number);
  std::erase_if(strays,
                [&](const StrayDirectory& stray) { return known.contains(stray.job.number); });
  return strays;
}

std::vector<std::string> remove_strays(const Host& host, const std::vector<StrayDirectory>& strays,
                                       Deadline deadline) {
  std::vector<std::string> removed;
  const auto presences = strays.empty() ? std::vector<Presence>{} : read_holdings(0).presences;
  for (const auto& stray : strays) {
    // A script starts just before its directory is made, or long before if the state was lost.
    const auto may_use_it = [&](const Presence& process) {
      return process.uid == stray.job.uid && process.since <= stray.born + std::chrono::seconds(2);
    };
    if (stray.job.uid != 0 && std::ranges::any_of(presences, may_use_it)) continue;
    auto path = stray.path;
    if (path == job_directory_path(host.shm.path(), stray.job)) {
      const Lock held = host.ledger.lock(patience);
      if (host.ledger.has_other_record({"", stray.job.number})) continue;
      path = set_aside(host.shm.path(), stray.job).directory;
    }
    if (remove_job_directory(path, stray.job.uid, deadline)) removed.push_back(stray.path);
  }
  return removed;
}

}  // namespace shmcheck
