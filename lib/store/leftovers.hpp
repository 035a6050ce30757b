// What lies in a node's stores that no job on record accounts for.
#pragma once

#include <string>
#include <vector>

#include "store/ledger.hpp"

namespace shmcheck {

struct StrayDirectory {
  JobId job;
  std::string path;
};

/// Job directories without a record, as a reboot leaves them on disk. Each has both the name and
/// the owner that the plugin would have given it.
std::vector<StrayDirectory> stray_directories(const Ledger::Jobs& jobs, const std::string& tmp_fs);

/// What /dev/shm holds for users who have no job on record.
Bytes unaccounted_shm(const Ledger::Jobs& jobs);

}  // namespace shmcheck
