// The root-only directory that holds a node's records.
#pragma once

#include <chrono>
#include <map>
#include <optional>
#include <string>

#include "node/files.hpp"
#include "store/records.hpp"

namespace shmcheck {

constexpr const char* state_path = "/run/shmcheck";

/// Whether the admin has switched the plugin off on this node.
bool is_disabled();

using Log = void (*)(const std::string&);

/// What slurmd saw when it started with the plugin.
struct SlurmdNote {
  pid_t pid = 0;
  ino_t mount_namespace = 0;
  dev_t shm = 0;
};

class Ledger {
 public:
  /// None where the plugin has not yet needed the directory.
  static std::optional<Ledger> open(Log log, const std::string& path = state_path);
  static Ledger create(Log log, const std::string& path = state_path);

  /// Held until the descriptor closes. Records are replaced whole, so reading needs no lock.
  [[nodiscard]] Fd lock(std::chrono::seconds patience = std::chrono::seconds(3)) const;

  /// Throws Fault where the record is corrupt.
  std::optional<JobRecord> job(std::uint32_t number) const;

  /// A corrupt record maps to none.
  using Jobs = std::map<std::uint32_t, std::optional<JobRecord>>;
  Jobs jobs() const;
  static Claims sum_claims(const Jobs& jobs);

  /// Rebuilt from the jobs' records where it is absent or corrupt.
  NodeRecord node() const;

  void save(const JobRecord& record) const;
  void save(const NodeRecord& record) const;
  void forget(std::uint32_t number) const;

  /// Changes a job's record under the lock, if it has one.
  void update(std::uint32_t number, auto&& change) const {
    const Fd held = lock();
    if (auto record = job(number)) {
      change(*record);
      save(*record);
    }
  }

  /// How long ago the job was last known to be running.
  std::chrono::seconds unconfirmed_for(std::uint32_t number) const;
  void confirm(std::uint32_t number) const;

  /// slurmd runs the epilog hook only if it found the plugin when it started.
  void note_slurmd(const SlurmdNote& note) const;
  std::optional<SlurmdNote> noted_slurmd() const;

  /// Where a job's private store is mounted, and the jobs that have one.
  std::string mount_point(std::uint32_t number) const;
  std::vector<std::uint32_t> jobs_with_mounts() const;

  void log(const std::string& line) const { log_(line); }

 private:
  Ledger(Fd directory, std::string path, Log logger);
  std::optional<std::string> read(const std::string& name) const;
  void write(const std::string& name, std::string_view text) const;
  std::vector<std::uint32_t> numbers_after(std::string_view prefix) const;

  Fd directory_;
  std::string path_;
  Log log_;
};

}  // namespace shmcheck
