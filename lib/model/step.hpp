// What is known of a step before it starts, and the rules that need nothing of the node.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "model/job_option.hpp"
#include "model/records.hpp"
#include "model/site_policy.hpp"

namespace shmcheck {

enum class StepKind {
  batch,
  external,  ///< holds the job's place on each node, and knows no option
  interactive,
  tasks,
  daemons,  ///< mpirun's, which exit with 0 however their ranks end
};

/// The step among its job's, as SPANK and the daemon tell it.
struct StepId {
  JobId job;
  StepKind kind = StepKind::tasks;
  std::uint32_t number = 0;
  std::string node{};
  std::string cluster{};
  std::string job_name{};
  std::uint32_t stepd = 0;
  Time started{};

  /// "job=12 step=batch"
  std::string label() const;
};

struct StepOption {
  JobOption value{};
  bool is_own = false;  ///< as opposed to its job's
};

struct StepFacts {
  StepId id;
  StepOption option{};
  std::uint32_t gid = 0;
  std::uint32_t tasks = 1;
  std::uint32_t ranks = 1;
  std::size_t node_index = 0;
  bool ends_job = false;  ///< its end is the last moment at which the job's output is open
  bool is_muted = false;  ///< nobody sees its standard error
  bool tasks_outnumber_cpus = false;
  bool memory_is_per_cpu = false;
  std::optional<Bytes> job_memory{};
  std::optional<Bytes> step_memory{};

  /// However large the job, only its first few nodes speak of routine things.
  bool speaks() const { return node_index < 4; }
};

/// Where a step's option can come from, in falling order of rank.
struct OptionSources {
  std::optional<std::string> given{};  ///< to this step
  std::optional<std::string> job{};    ///< in the job's variables
  std::optional<std::string> directive{};
  std::optional<std::string> recorded{};
};
Result<StepOption> resolve_option(const OptionSources& sources, StepKind kind);

/// The --shmcheck of a script's #SBATCH or #SCRON lines, which scrontab and slurmrestd drop.
std::optional<std::string> option_directive(std::string_view script);

/// Whether `record` does not speak for the job that this step belongs to. `is_held` says whether
/// the slurmstepd that it names is alive.
bool is_stale(const JobRecord& record, const StepId& step, bool is_held);

/// Whether the step asks for a check that the job's record does not already cover.
bool needs_decision(const StepFacts& step, const std::optional<JobRecord>& record,
                    const SitePolicy& policy);

bool wants_private_shm(const JobOption& option, const SitePolicy& policy);

/// Whether the step is to see a /dev/shm of its job's own. The job's first step settles that.
bool gets_private_shm(const StepFacts& step, const std::optional<JobRecord>& record,
                      const SitePolicy& policy);

/// A record that claims nothing, for a job that the node has just met.
JobRecord first_record(const StepId& step);

}  // namespace shmcheck
