#include "store/leftovers.hpp"

#include <unistd.h>

#include <set>

#include "node/file_system.hpp"
#include "store/job_directory.hpp"

namespace shmcheck {
namespace {

/// `budget` bounds the walk, so what lies very deep or very late is not counted.
Bytes files_of_others(const Fd& directory, const std::set<uid_t>& users, int depth, int& budget) {
  constexpr int deepest = 16;
  const auto home = status_of(directory, ".");
  Bytes sum = 0;
  for (const auto& name : list_directory(directory)) {
    if (--budget < 0) break;
    const auto status = status_of(directory, name);
    if (!status || !home || users.contains(status->st_uid) || status->st_dev != home->st_dev)
      continue;
    sum += allocated_size(*status);
    if (S_ISDIR(status->st_mode) && depth < deepest) {
      sum += files_of_others(open_directory(directory, name), users, depth + 1, budget);
    }
  }
  return sum;
}

}  // namespace

std::vector<StrayDirectory> stray_directories(const Ledger::Jobs& jobs, const std::string& tmp_fs) {
  std::vector<StrayDirectory> strays;
  for (const auto& place : std::set<std::string>{shm_path, tmp_fs}) {
    if (!file_system_at(place).is_local()) continue;
    const Fd parent = open_trusted_directory(place);
    for (const auto& name : list_directory(parent)) {
      const auto job = job_of_directory(name);
      if (!job || jobs.contains(job->number)) continue;
      auto path = fmt::format("{}/{}", place, name);
      // Only /dev/shm holds the name without its random part.
      if (name.size() == job_directory_name(*job).size() && place != shm_path) continue;
      const auto status = status_of(parent, name);
      if (status &&
          (S_ISLNK(status->st_mode) ? status->st_uid == geteuid()
                                    : S_ISDIR(status->st_mode) && status->st_uid == job->uid)) {
        strays.push_back({*job, std::move(path)});
      }
    }
  }
  return strays;
}

Bytes unaccounted_shm(const Ledger::Jobs& jobs) {
  std::set<uid_t> users;
  for (const auto& [number, record] : jobs) {
    if (record && !record->private_shm) users.insert(record->id.uid);
  }
  if (users.empty()) return file_system_at(shm_path).used();
  int budget = 5'000;
  return files_of_others(open_trusted_directory(shm_path), users, 0, budget);
}

}  // namespace shmcheck
