// The #SBATCH lines that, pasted alone, give a job the same nodes and room for its windows.
#pragma once

#include "model/job_verdict.hpp"

namespace shmcheck {

struct PasteLines {
  std::vector<JobFlag> flags;  ///< empty where no flags make the job run on those nodes
  bool raises_memory = false;
  bool only_for_memfd = false;  ///< Gadget-4's old style cannot run there
};

/// `may_pin` allows --ntasks-per-node in place of the job's own counts.
PasteLines lines_to_paste(const PlannedJob& job, const SlurmCluster& cluster,
                          const JobEstimate& estimate, bool may_pin);

}  // namespace shmcheck
