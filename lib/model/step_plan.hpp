// A step's whole plan: one pure function of the step, the node as it is now and the site's policy.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/decision.hpp"
#include "model/session.hpp"
#include "model/step.hpp"

namespace shmcheck {

/// What the cgroups allow, where that is below Slurm's grant.
struct MemoryLimits {
  std::optional<Bytes> job{};
  std::optional<Bytes> step{};
};

/// What a step reads of its node.
struct NodeState {
  Node node{};  ///< but for its ceiling and others' claims, which the plan works out
  NodeRecord totals{};
  std::optional<JobRecord> record{};
  bool record_is_held = false;  ///< the slurmstepd that it names is alive
  bool limits_are_enforced = false;
  MemoryLimits limits{};
  bool has_huge_pages = true;
  SessionPlace session{};
  std::string job_directory{};   ///< in /dev/shm
  std::string disk_directory{};  ///< a new name on the disk, should the job need one
  std::string cgroup{};
  Time now{};
};

enum class Notice {
  store_is_fixed,
  mounts_are_forbidden,
  no_private_store,
  no_huge_pages,
  plan,
  ceiling,
  tight_fit,
  guess_does_not_fit,
  disk_fallback,
  what_to_bind,
};

struct StepPlan {
  Request request;
  Node node{};
  std::optional<Decision> decision{};  ///< none: an earlier step's stands
  bool rejects = false;

  NodeRecord totals{};
  std::optional<JobRecord> record{};
  std::optional<Bytes> shm_size{};  ///< for the /dev/shm that the step sees
  bool restores_room = false;
  bool uses_huge_pages = false;

  std::optional<Settings> settings{};  ///< none: the step gets no variable and no directory
  std::vector<Notice> notices{};

  /// Readings that are too slow for every launch are taken only where they could change the plan.
  bool rests_on_tmp_disk() const { return decision && decision->weighs_disk(); }
  bool rests_on_session_hazards() const {
    return rejects || (settings && settings->session != Session::stays);
  }
};

StepPlan plan_step(const StepFacts& step, const NodeState& state, const SitePolicy& policy);

}  // namespace shmcheck
