// What crosses a step's hooks. Each value is written once, and the tasks inherit it by fork.
#pragma once

#include <optional>
#include <string>

#include "controller/host_program.hpp"
#include "model/review.hpp"
#include "model/step_plan.hpp"
#include "node/limits.hpp"
#include "plugin/board.hpp"
#include "plugin/spank.hpp"

namespace shmcheck {

/// From init_post_opt.
struct Launch {
  SitePolicy policy;
  StepFacts step;
  NodeState readings;
  SlurmSettings slurm;
  Confinement confinement;
  std::uint64_t node_device = 0;  ///< of the node's own /dev/shm
  Board* board = nullptr;

  bool store_can_fill(const Settings& settings) const {
    return shmcheck::store_can_fill(step, settings, policy, readings.limits_are_enforced);
  }
};

/// From user_init, which runs as the user: the one who should look at a path of the user's choice.
struct Forecast {
  SessionPlace session;
  std::optional<Settings>
      settings;  ///< already in the environment, which spares each task the work
};

// Plain pointers, since a forked task that calls exit() must run no destructor.
extern const Launch* launch;  ///< null where the plugin leaves the step alone
extern const Forecast* forecast;
extern const std::string* early_fault;  ///< for the user, once the job's output is open

/// Says lines to the user, each after the node's name, by whichever way reaches them. Routine lines
/// of a node that does not speak go to the log.
enum class Tone { routine, urgent, error };
void say(const StepFacts& step, Tone tone, const std::vector<std::string>& lines);

}  // namespace shmcheck
