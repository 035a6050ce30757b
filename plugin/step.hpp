// What slurmstepd gathers once, and each task inherits by fork.
#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>

#include "node/memory.hpp"
#include "plugin/board.hpp"
#include "plugin/peak_sampler.hpp"
#include "plugin/spank.hpp"
#include "store/records.hpp"

namespace shmcheck {

struct Step {
  SitePolicy policy;
  JobId job;
  gid_t gid = 0;
  std::uint32_t number = 0;
  bool is_batch = false;
  bool has_own_option = false;  ///< as opposed to its job's
  std::string node;
  pid_t stepd = 0;
  std::chrono::microseconds started{};

  Request request;
  Bytes step_memory = unlimited;
  std::uint32_t tasks = 1;
  bool tasks_outnumber_cpus = false;
  Memory memory;

  std::optional<JobRecord> record;  ///< from an earlier step
  dev_t node_shm = 0;
  bool wants_private_shm = false;
  std::vector<std::string> warnings;  ///< held until the job's output is open
  std::string fault;                  ///< likewise; the step then runs unaided

  Outcome expected;
  StepSettings settings;
  Board* board = nullptr;

  std::unique_ptr<PeakSampler> sampler;
  std::uint32_t ended_tasks = 0;
  bool any_task_failed = false;
  bool death_explained = false;

  /// "job=12 step=batch"
  std::string label() const;
  std::string tmp_fs() const;

  /// Whether the step asks for a check that the job's record does not already cover.
  bool needs_decision() const;
  Outcome outcome_of(const JobRecord& record, const std::string& directory) const;
  StepSettings settings_for(const Outcome& outcome) const;
};

/// Null where the plugin leaves the step alone. A plain pointer, since a forked task that calls
/// exit() must not run the destructor.
extern Step* current_step;

/// None where the step is not the plugin's business.
std::optional<Step> read_step(const Spank& spank);

/// A batch script and mpirun's daemons are one task each, but start all the job's ranks.
std::uint32_t count_ranks(const Spank& spank, const Step& step);

}  // namespace shmcheck
