// How many ranks a job puts on each of its nodes.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/bytes.hpp"
#include "model/environment.hpp"

namespace shmcheck {

constexpr std::uint32_t most_ranks = 65'535;  // Slurm counts a node's tasks in 16 bits

/// What a job holds on one node.
struct Placement {
  std::string node;
  std::uint32_t ranks = 1;
  std::uint32_t cpus = 0;
  std::optional<Bytes> memory;  ///< as requested, where the environment says
};

/// One list for each component of the job, read from a batch script's or salloc's variables.
std::vector<std::vector<Placement>> read_placements(const Environment& environment);

/// srun replaces the job's task layout with its step's, and Open MPI 6's mpirun removes it, so it
/// is saved under this name first.
constexpr const char* layout_variable = "SLURM_SHMCHECK_LAYOUT";

/// The job's layout as one string: "JOB;HOSTS=COUNTS;...". Prefers one saved for the same job.
std::string job_layout(const Environment& environment);

struct Share {
  std::size_t node_index = 0;  ///< among the nodes of its component
  std::uint32_t ranks = 1;
};
std::optional<Share> share_in_layout(std::string_view layout, std::string_view node);

/// Usable CPUs over CPUs per task. Pass one thread a core under --hint=nomultithread.
std::uint32_t ranks_from_cpus(std::uint32_t cores, std::uint32_t threads_per_core,
                              std::uint32_t cpus_per_task);

}  // namespace shmcheck
