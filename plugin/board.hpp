// Memory that a step's tasks share between fork and exec, so that one decides for all.
#pragma once

#include <semaphore.h>

#include <atomic>
#include <bitset>
#include <cstdint>
#include <optional>

#include "model/settings.hpp"

namespace shmcheck {

/// What the tasks and slurmstepd need of the plan.
struct Outcome {
  bool rejects = false;
  bool is_recorded = false;            ///< the job has a record, so its usage has a place to go
  std::optional<Settings> settings{};  ///< none: the step runs unaided
  ShmOwner shm_owner = ShmOwner::node;
  std::uint64_t shm_device = 0;
};

using CpuSet = std::bitset<8192>;
CpuSet own_cpus();

struct Bindings {
  CpuSet cpus;  ///< of all the step's tasks together
  bool overlap = false;
};

class Board {
 public:
  /// Lives as long as the process.
  static Board& create();

  void publish(const Outcome& outcome);

  /// Unaided if the deciding task died or hangs.
  const Outcome& await();
  const Outcome& current() const;

  /// Adds the calling task's CPUs. The last of `tasks` to call gets the sum.
  std::optional<Bindings> add_binding(std::uint32_t tasks);

 private:
  std::atomic<bool> published_ = false;
  sem_t ready_{};
  Outcome outcome_;
  sem_t bindings_turn_{};
  std::uint32_t bound_tasks_ = 0;
  Bindings bindings_;
};

}  // namespace shmcheck
