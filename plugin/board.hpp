// Memory that a step's tasks share between fork and exec, so that one decides for all.
#pragma once

#include <semaphore.h>

#include <array>
#include <atomic>
#include <bitset>
#include <cstdint>
#include <optional>
#include <string>

#include "model/plan.hpp"

namespace shmcheck {

struct Outcome {
  enum class Verdict { unaided, admitted, rejected };
  Verdict verdict = Verdict::unaided;
  Store store = Store::shm;
  Bytes usable = 0;
  bool windows_in_directory = false;
  std::array<char, 512> directory{};

  /// A path that is too long leaves the job without a directory.
  void set_directory(const std::string& path);
  bool operator==(const Outcome&) const = default;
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
