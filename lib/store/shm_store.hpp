// The /dev/shm that this process sees: reading it, and resizing it in place.
#pragma once

#include <string>

#include "model/shm_size.hpp"
#include "node/file_system.hpp"
#include "store/ledger.hpp"

namespace shmcheck {

constexpr std::string_view mount_cure =
    "let slurmd mount (CAP_SYS_ADMIN), or put grow=no on the site line";

/// A test stands a plain directory in for the mount.
class ShmMount {
 public:
  explicit ShmMount(std::string path = shm_path) : path_(std::move(path)) {}
  ShmMount(const ShmMount&) = delete;
  ShmMount& operator=(const ShmMount&) = delete;
  virtual ~ShmMount() = default;

  const std::string& path() const { return path_; }
  virtual FileSystem read() const { return file_system_at(path_); }

  /// Changes one tmpfs option, and keeps all others.
  virtual void remount(const std::string& option) const;
  void resize(Bytes size) const;

  /// Its nosuid, noexec and the like, as mount(2) takes them.
  unsigned long flags() const;

 private:
  std::string path_;
};

/// What lib/store works on.
struct Host {
  const Ledger& ledger;
  const ShmMount& shm;

  /// The device of the node's /dev/shm. Slurm may start a process inside a job's namespace, where
  /// it sees the job's own.
  std::uint64_t node_device() const;
  bool sees_node_shm() const { return shm.read().device == node_device(); }
  NodeRecord totals() const { return ledger.node(shm.read().size); }
};

/// Gives the node's /dev/shm the size that its jobs call for now. `recounts` sums their claims
/// anew.
void settle_shm(const Host& host, Growth growth, bool recounts);

std::string restored_text(Bytes found, Bytes size);

}  // namespace shmcheck
