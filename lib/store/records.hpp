// What the plugin remembers on a node, and its text form.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "model/plan.hpp"

namespace shmcheck {

/// Raise it only with a migration: running jobs' records outlive an upgrade.
constexpr std::uint64_t state_version = 1;

/// Job ids are reused, so the owner is part of a job's identity.
struct JobId {
  std::uint32_t number = 0;
  std::uint32_t uid = 0;
};

struct JobRecord {
  JobId id;
  std::uint32_t stepd = 0;  ///< the pid of the first step's slurmstepd
  Bytes grant = 0;
  Store store = Store::shm;
  bool checked = false;
  bool private_shm = false;
  Bytes usable = 0;
  Claims claims;
  Bytes site_size = 0;         ///< a second copy of NodeRecord's, to rebuild that from
  std::string disk_directory;  ///< empty where the job's directory is in /dev/shm
  bool peak_reported = false;
  bool death_explained = false;
};

struct NodeRecord {
  Claims claims;  ///< the sum over all job records, so that a launch reads none but its own
  Bytes site_size = 0;
  Bytes set_size = 0;         ///< what the plugin last resized /dev/shm to; 0 once it is put back
  Bytes previous_size = 0;    ///< the size before that, in case the plugin was killed in between
  std::uint32_t left_by = 0;  ///< the job whose end first found /dev/shm too full to put back
  std::uint64_t grown_jobs = 0;
  std::uint64_t disk_jobs = 0;
  std::uint64_t rejected_jobs = 0;

  /// Any size that the plugin did not set is an admin's, and becomes the new base.
  Bytes site_size_given(Bytes current) const {
    return set_size != 0 && (current == set_size || current == previous_size) ? site_size : current;
  }

  bool is_left_grown(Bytes current) const {
    return claims.room == 0 && current > site_size_given(current);
  }
};

std::string to_text(const JobRecord& record);
std::string to_text(const NodeRecord& record);

/// None where the text is corrupt. Throws Fault where a newer plugin wrote it.
std::optional<JobRecord> job_from_text(std::string_view text);
std::optional<NodeRecord> node_from_text(std::string_view text);

}  // namespace shmcheck
