// The value of each flag that is counted.
#pragma once

#include "cli/input/slurm_flags.hpp"
#include "model/booking.hpp"

namespace shmcheck {

struct FlagValue {
  std::string text;  ///< spelled as sbatch takes it
  bool is_counted = true;
  bool was_respelled = false;  ///< sbatch would refuse it as typed
};

/// Sets what the flag says in `booking`.
Result<FlagValue> apply_flag(Booking& booking, const SlurmFlag& flag, std::string_view value);

}  // namespace shmcheck
