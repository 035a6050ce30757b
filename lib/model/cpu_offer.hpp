// The CPUs that an idle node can offer a job, and the cores that a share of them then takes.
#pragma once

#include <numeric>

#include "model/demand.hpp"

namespace shmcheck {

/// One for each socket, or for each node.
using Counts = std::vector<std::uint64_t>;

inline std::uint64_t sum(const Counts& counts) {
  return std::accumulate(counts.begin(), counts.end(), std::uint64_t{0});
}

/// With one task on a core, a task's last core may be part used, and the next starts on a new one.
class CoreCounter {
 public:
  CoreCounter(const Demand& demand, std::uint64_t per_core)
      : per_core_(per_core),
        per_task_(demand.tasks_per_core == 1 && demand.cpus_per_task > per_core
                      ? demand.cpus_per_task
                      : per_core) {}

  /// The CPUs that one more core gives towards `wanted`.
  std::uint64_t next(std::uint64_t wanted) {
    const std::uint64_t used = std::min(per_core_, per_task_ - done_);
    done_ = (done_ + used) % per_task_;
    return wanted < per_core_ ? wanted : used;
  }

 private:
  std::uint64_t per_core_, per_task_, done_ = 0;
};

struct CpuOffer {
  std::uint64_t cpus = 0;           ///< 0: the job cannot use the node
  std::uint64_t cpus_per_core = 1;  ///< those that the job may use
  Counts cores;                     ///< on each socket
  bool is_bound_by_memory = false;
};

struct BookingCase {
  const Booking& booking;
  const Scheduling& scheduling;
  const Demand& demand;
  const NodeShape& shape;
  std::optional<Bytes> memory;  ///< the node's
};

CpuOffer offer_cpus(const BookingCase& job);

/// Slurm rounds `cpus` up to cores or sockets, and bills all of their threads.
std::uint64_t billed_cpus(const BookingCase& job, const CpuOffer& offer, std::uint64_t cpus);

}  // namespace shmcheck
