// A job's directives, variables and command line, weighed against each other as sbatch does.
#pragma once

#include "cli/input/slurm_flags.hpp"
#include "model/booking.hpp"
#include "model/environment.hpp"
#include "model/job_option.hpp"

namespace shmcheck {

struct JobFlags {
  Booking booking;
  JobOption option;

  std::vector<JobFlag> in_force;
  std::vector<std::string> uncounted;  ///< each names a flag, and why the answer may be wrong
  std::vector<std::string> warnings;
};

/// The variables that sbatch reads, as flags.
std::vector<FlagUse> flags_from_variables(const Environment& environment, int release);

/// `uses` are in sbatch's order: the script's, the variables, and then the command line's.
Result<JobFlags> weigh_flags(std::vector<FlagUse> uses, int release);

}  // namespace shmcheck
