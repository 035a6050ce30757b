// A request as the controller records it: defaults filled in, and limits on memory applied.
#pragma once

#include "model/booking.hpp"

namespace shmcheck {

/// A count of 0 sets no bound.
struct Demand {
  std::uint64_t min_nodes = 1, max_nodes = 0, wanted_nodes = 1;
  std::uint64_t tasks = 0;
  bool tasks_are_given = false;
  std::uint64_t tasks_per_node = 0, tasks_per_socket = 0, tasks_per_core = 0;
  std::uint64_t cpus_per_task = 1;
  std::uint64_t cpus = 1;       ///< at least, in all
  std::uint64_t node_cpus = 1;  ///< at least, on each node
  bool node_cpus_were_raised = false;
  bool whole_node = false;
  bool shares_node = true;
  Count reserved_cores;
  MemoryRule memory;
};

/// Refuses what breaks a limit of the partition.
Result<Demand> make_demand(const Booking& booking, const Scheduling& scheduling,
                           std::uint64_t cpus_of_node, std::optional<Bytes> memory_of_node);

}  // namespace shmcheck
