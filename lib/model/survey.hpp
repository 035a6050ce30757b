// One job against every node that it may use.
#pragma once

#include "model/job_verdict.hpp"

namespace shmcheck {

struct NodeGroup {
  JobVerdict judged;
  std::vector<std::string> names;
};

struct Survey {
  std::vector<NodeGroup> groups;  ///< of nodes with the same answer, those that fit first
  std::size_t fitting = 0;
  std::size_t total = 0;
  bool fits = false;  ///< whether as many fit as the job needs
  std::vector<std::string> uncounted;
};

/// Of a range of nodes it takes the fewest, which puts the most ranks on each.
Result<Survey> survey_nodes(PlannedJob job, const SlurmCluster& cluster);

}  // namespace shmcheck
