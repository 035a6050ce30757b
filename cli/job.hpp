// The job that `estimate` and `nodes` are asked about, and the plugin's verdict on it.
#pragma once

#include <optional>
#include <string>

#include "cli/commands.hpp"
#include "cli/input/gadget4.hpp"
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

struct Verdict {
  Grant grant;
  Request request;
  Plan plan;
  std::optional<Store> store;  ///< none: the node cannot be booked, or cannot hold the windows
  bool certain = true;         ///< false where it counts on a disk of unknown size
  Offer tightest;
  std::string reason;  ///< why it does not fit, or not in memory
};

/// As the plugin would decide on the idle node, had the job asked to be checked.
Verdict judge_job(const Job& job, const ClusterNode& node);

/// "shm, grown", "disk", "no"
std::string store_text(const Verdict& verdict);

}  // namespace shmcheck
