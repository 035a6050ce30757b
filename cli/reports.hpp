// What `estimate` and `nodes` found. Their own files print that as text, and output/ as JSON.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/job.hpp"

namespace shmcheck {

struct Estimate {
  Job job;
  ClusterNode node;
  JobVerdict verdict;
  Footprint footprint;  ///< for the job's own library, where the plugin's covers every one
  Bytes gadget4_check = 0;
  std::vector<std::string> sbatch_flags;
};

struct NodeGroup {
  JobVerdict verdict;
  std::vector<std::string> names;
};

struct Survey {
  std::vector<NodeGroup> groups;
  std::size_t fitting = 0;
  std::size_t total = 0;
  bool fits = false;  ///< whether as many fit as the job needs
  std::vector<std::string> unknowns;
};

void print_json(const Estimate& estimate);
void print_json(const Survey& survey);

}  // namespace shmcheck
