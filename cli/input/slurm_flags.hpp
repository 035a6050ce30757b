// The flags of sbatch that bear on a job's footprint, from the command line or from a script.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "model/booking.hpp"
#include "model/job_option.hpp"

namespace shmcheck {

struct JobFlags {
  Booking booking;
  JobOption option;
  std::string option_text;
  std::string partition;
};

struct SlurmFlag {
  std::string_view name;
  char letter;                  ///< 0 where there is no short form
  std::string_view value_name;  ///< empty where the value is optional, and so only follows "="
  std::string_view help;
  Result<void> (*read)(JobFlags&, std::string_view value);
};

std::span<const SlurmFlag> slurm_flags();

struct FlagUse {
  const SlurmFlag* flag;
  std::string value;
  std::string place;  ///< "job.sh line 3: ", or empty on the command line
};

/// Applies the flags of one source over those of earlier ones. As in sbatch, the last one wins.
Result<void> apply_flags(JobFlags& flags, const std::vector<FlagUse>& uses);

}  // namespace shmcheck
