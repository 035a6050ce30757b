// The line of batch jobs that wait for a busy node. Slurm's dependencies do the waiting.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "model/decision.hpp"
#include "model/records.hpp"

namespace shmcheck {

struct Waiter {
  std::string name;  ///< as a dependency names it
  std::uint32_t uid = 0;
  Time until{};  ///< when it tries again in any case
  bool operator==(const Waiter&) const = default;
};

struct Wait {
  std::string dependency;  ///< empty where no job is known to wait for
  std::chrono::minutes longest{};
  std::chrono::seconds blind_delay{};  ///< for a job that cannot wait by a dependency
  std::vector<Waiter> line;
};

/// The jobs whose reservations stand in the way of `decision`.
std::vector<JobRecord> holders_against(const Decision& decision, const std::vector<JobRecord>& jobs,
                                       const JobId& own);

/// A job waits for any holder to end. Behind others of its user it waits for one of those, so that
/// a holder's end wakes one job of an array and not all. `waits` counts its earlier ones.
Wait plan_wait(const JobRecord& job, std::uint32_t waits, const std::vector<JobRecord>& holders,
               std::vector<Waiter> line, Time now);

/// The line once the job has got its place.
std::vector<Waiter> without_waiter(std::vector<Waiter> line, const std::string& name);

}  // namespace shmcheck
