// What the plugin remembers on a node.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "model/node.hpp"
#include "model/time.hpp"

namespace shmcheck {

/// Job ids are reused, so the owner is part of a job's identity.
struct JobId {
  std::uint32_t number = 0;
  std::uint32_t uid = 0;
  bool operator==(const JobId&) const = default;
};

/// One run of a job on one of the host's nodes.
struct JobRecord {
  JobId id;
  std::string node{};
  std::string cluster{};
  std::string name{};       ///< as a dependency names it: "12", or "12_3" in an array
  std::uint32_t stepd = 0;  ///< the pid of one of its steps' slurmstepd
  Time started{};           ///< when its first step came
  bool from_start = false;  ///< that step was the job's first moment here
  bool has_script = false;  ///< its batch script runs here
  std::string option{};
  std::optional<Bytes> grant{};
  std::optional<Store> store{};  ///< none until a step has decided, and under dry-run
  bool checked = false;
  bool private_shm = false;
  Bytes usable = 0;
  Claims claims{};
  std::optional<Bytes> site_size{};  ///< a second copy of NodeRecord's, to rebuild that from
  std::string disk_directory{};
  std::optional<std::uint64_t> disk_device{};
  std::string shm_directory{};  ///< once the job has ended: its directory, moved aside
  std::string cgroup{};         ///< the directory of the job's memory cgroup
  std::optional<Bytes> peak{};
  std::optional<Bytes> reported_peak{};  ///< to the user
  std::optional<Bytes> noted_peak{};     ///< to the controller
  bool death_explained = false;
  std::string later_fields{};  ///< lines of a later release, kept as they are

  bool operator==(const JobRecord&) const = default;
};

struct Counters {
  std::uint64_t grown_jobs = 0;
  std::uint64_t disk_jobs = 0;
  std::uint64_t rejected_jobs = 0;
  std::uint64_t oversized_jobs = 0;  ///< whose peak the site's size could not have held
  Bytes trimmed_bytes = 0;
  bool operator==(const Counters&) const = default;
};

struct NodeRecord {
  Claims claims{};  ///< the sum over all job records, so that a launch reads none but its own
  std::map<std::uint64_t, Bytes> disks{};  ///< the part of claims.disk that is on a known device
  std::optional<Bytes> site_size{};
  std::optional<Bytes> set_size{};       ///< the size at which the plugin last left /dev/shm
  std::optional<Bytes> previous_size{};  ///< the size before, in case it was killed in between
  std::optional<Bytes> ceiling{};        ///< as the last job to claim room found it
  std::optional<Time> in_order{};        ///< when use was last known to be within the site's size
  Counters counters{};
  std::string later_fields{};

  /// Any size that the plugin did not set is an admin's, and becomes the new base.
  Bytes site_size_given(Bytes current) const;

  void add(const JobRecord& job);
  void subtract(const JobRecord& job);

  /// The claims that meet a job whose disk is `device`.
  Claims claims_on(std::uint64_t device) const;

  bool operator==(const NodeRecord&) const = default;
};

}  // namespace shmcheck
