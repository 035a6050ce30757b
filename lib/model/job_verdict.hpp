// A job that is not yet submitted, and the plugin's verdict on what Slurm would grant it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/cluster.hpp"
#include "model/gadget4.hpp"
#include "model/verdict.hpp"

namespace shmcheck {

struct PlannedJob {
  Booking booking;
  std::vector<JobFlag> flags;  ///< those that `booking` was read from
  JobOption option;
  std::optional<Gadget4> gadget4;
  SitePolicy policy;

  bool uses_memfd() const { return gadget4 && gadget4->build == Gadget4::Build::memfd; }
};

/// The option of a checked job, with Gadget-4's window as its size.
JobOption checked_option(const PlannedJob& job);

struct JobVerdict {
  Grant grant;
  Verdict verdict;
  std::optional<Store> store;  ///< none: the node cannot be booked, or the job cannot run there
  Offer tightest;
  std::optional<Bytes> gadget4_check;
  bool fails_gadget4_check = false;
};

JobVerdict judge_booked(const PlannedJob& job, const Grant& grant, const SlurmNode& node);

struct JobEstimate {
  JobVerdict judged;
  SlurmNode node;
  Scheduling scheduling;
  std::vector<std::string> uncounted;
  std::optional<std::string> other_kind;
};

/// On the node that Slurm picks first, or on its like with the largest disk where that takes one.
Result<JobEstimate> estimate_job(const PlannedJob& job, const SlurmCluster& cluster,
                                 std::string_view likely_node = "");

/// Refuses an estimate that would rest on nothing.
Result<void> check_basis(const PlannedJob& job, const JobEstimate& estimate);

}  // namespace shmcheck
