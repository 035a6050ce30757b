// The job that `estimate` and `nodes` are asked about, and the cluster that it is for.
#pragma once

#include <string>

#include "cli/commands.hpp"
#include "model/job_verdict.hpp"

namespace shmcheck {

struct Job : PlannedJob {
  NamedLibrary library;
  bool noncontiguous = false;
  std::vector<std::string> uncounted;  ///< of its flags
};

struct Question {
  Job job;
  SlurmCluster cluster;
  std::string conf_path;
};

/// From a saved listing, the controller or slurm.conf, whichever comes first. Prints warnings.
Result<Question> read_question(const Arguments& arguments);

/// Why the job does not fit, or not in memory. Empty where it does.
std::string reason_text(const JobVerdict& judged, const SitePolicy& policy);

}  // namespace shmcheck
