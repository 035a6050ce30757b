// The subcommands. Each returns bad input as a sentence, and throws Fault where the node fails it.
#pragma once

#include <string>
#include <vector>

#include "cli/input/slurm_flags.hpp"

namespace shmcheck {

enum class Exit { good = 0, bad = 1, bad_input = 2, fault = 3 };

/// The command line, not yet validated. Empty text was not given.
struct Arguments {
  bool json = false;

  std::vector<FlagUse> slurm_flags;
  std::string script;
  std::string gadget4, gadget4_build;
  std::string library;
  bool noncontiguous = false;
  bool offline = false;

  std::string node_cores, node_threads, node_memory, node_tmp_disk;
  std::string listing;
  std::string job;
  std::string node;
  bool prometheus = false;
};

Result<Exit> run_estimate(const Arguments& arguments);
Result<Exit> run_nodes(const Arguments& arguments);
Result<Exit> run_job(const Arguments& arguments);
Result<Exit> run_node(const Arguments& arguments);
Result<Exit> run_doctor(const Arguments& arguments);
Result<Exit> run_clean(const Arguments& arguments);

}  // namespace shmcheck
