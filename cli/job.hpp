// The job that `estimate` and `nodes` are asked about, and the plugin's verdict on it.
#pragma once

#include <optional>
#include <string>

#include "cli/commands.hpp"
#include "cli/input/gadget4.hpp"
#include "model/verdict.hpp"
#include "node/slurm_conf.hpp"

namespace shmcheck {

struct Job {
  JobFlags flags;
  std::optional<Gadget4> gadget4;
  Library library = Library::any;
  std::string library_name = "any";
  bool noncontiguous = false;
  Scheduling scheduling;
  SitePolicy policy;
};

/// Without `conf`, the cluster is taken to have Slurm's and the plugin's defaults.
Result<Job> read_job(const Arguments& arguments, const std::optional<SlurmConf>& conf);

struct JobVerdict : Verdict {
  Grant grant;
  std::optional<Store> store;  ///< none: the node cannot be booked, or cannot hold the windows
  std::string reason;          ///< why it does not fit, or not in memory
};

/// As the plugin would decide on the idle node, had the job asked to be checked.
JobVerdict judge_job(const Job& job, const ClusterNode& node);

/// "shm, grown", "disk", "no"
std::string store_text(const JobVerdict& verdict);

}  // namespace shmcheck
