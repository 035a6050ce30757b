// What a job should ask for next time. Every cure that is printed comes from advise().
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/decision.hpp"
#include "model/usage.hpp"

namespace shmcheck {

/// The --mem that holds `windows` and the ranks' own memory, which `own` gives where it is known.
Bytes memory_to_ask(Bytes windows, std::uint32_t ranks, Bytes own = 0);

/// Whether a declared size fits the job's memory, but leaves too little to start the ranks.
bool leaves_ranks_little(const Request& request, const Decision& decision);

enum class Trouble {
  does_not_fit,  ///< in memory, or at all
  killed_for_memory,
  store_filled,  ///< or the job failed, perhaps for that
  none,          ///< it ran, and was measured
};

struct Case {
  Trouble trouble = Trouble::does_not_fit;
  Request request;
  Node node;
  SitePolicy policy;
  std::string node_name{};  ///< empty where other nodes would do no better
  Usage usage{};
};

enum class Cure {
  ask,            ///< for the flags
  at_submission,  ///< the same, but they must be given to sbatch or salloc
  other_nodes,
  wait,
  skip_check,
  measure,  ///< the need is unknown, and a run with the flags tells it
  declare,
  none,
};

struct Advice {
  Cure cure = Cure::none;
  std::vector<std::string> flags{};  ///< each replaces the job's flag of that name
};

/// It never proposes what the job already did.
Advice advise(const Case& job);

}  // namespace shmcheck
