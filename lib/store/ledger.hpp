// The root-only directory that holds a host's records.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "node/files.hpp"
#include "store/record_text.hpp"

namespace shmcheck {

constexpr const char* state_path = "/run/shmcheck";

/// Whether the admin has switched the plugin off on this host.
bool is_disabled();

using Log = void (*)(const std::string&);

/// What slurmd saw when it started with the plugin.
struct SlurmdNote {
  pid_t pid = 0;
  ino_t mount_namespace = 0;
  dev_t shm = 0;
};

/// A file that holds, or is to hold, a job's record.
struct Slot {
  std::string file;
  std::uint32_t number = 0;
  std::optional<JobRecord> record{};
  bool is_corrupt = false;

  /// The job is over, and only its directories are left to remove.
  bool has_ended() const { return file.starts_with("ended."); }
};

class Lock {
 public:
  explicit Lock(Fd file) : file_(std::move(file)) {}
  Lock(const Lock&) = delete;
  Lock& operator=(const Lock&) = delete;
  ~Lock();  // unlocks, since another thread's fork may have copied the descriptor

 private:
  Fd file_;
};

/// Records are replaced whole, so reading needs no lock. Writing does.
class Ledger {
 public:
  /// None where the plugin has not yet needed the directory.
  static std::optional<Ledger> open(Log log, const std::string& path = state_path);
  static Ledger create(Log log, const std::string& path = state_path);

  [[nodiscard]] Lock lock(std::chrono::seconds patience = std::chrono::seconds(3)) const;

  /// Several slurmd may share a host, and a job then has a record for each of their nodes.
  Slot slot(std::uint32_t number, const std::string& node) const;
  Slot reread(const Slot& slot) const;
  std::vector<Slot> slots() const;
  std::vector<Slot> ended_slots() const;
  bool has_other_record(const Slot& slot) const;

  /// The sound records of jobs that have not ended.
  std::vector<JobRecord> running_jobs() const;

  /// Rebuilt from the jobs' records where it is absent or corrupt.
  NodeRecord node(Bytes shm_size) const;

  void save(const std::string& file, const JobRecord& record) const;
  void save(const NodeRecord& record) const;
  void forget(const Slot& slot) const;

  std::vector<Waiter> line() const;
  void save(const std::vector<Waiter>& line) const;

  /// How long ago the job was last known to be running.
  std::chrono::seconds unconfirmed_for(const Slot& slot) const;
  void confirm(const Slot& slot) const;

  /// slurmd runs the epilog hook only if it found the plugin when it started.
  void note_slurmd(const SlurmdNote& note) const;
  std::optional<SlurmdNote> noted_slurmd() const;

  /// It takes no lock, since the lock may be the fault.
  void count_fault() const;
  std::uint64_t faults() const;

  const std::string& path() const { return path_; }
  void log(const std::string& line) const { log_(line); }

 private:
  Ledger(Fd directory, std::string path, Log logger);
  std::optional<std::string> read(const std::string& name) const;
  void write(const std::string& name, std::string_view text) const;
  std::vector<Slot> empty_slots(std::string_view prefix) const;

  Fd directory_;
  std::string path_;
  Log log_;
};

}  // namespace shmcheck
