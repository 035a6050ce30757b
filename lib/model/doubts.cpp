#include "model/doubts.hpp"

namespace shmcheck {
namespace {

/// Slurm shuns a socket with reserved cores, but may then use it once the partition has run a job.
bool depends_on_broken_socket(const Booking& booking, const SlurmCluster& cluster,
                              const Candidate& candidate) {
  SlurmNode unbroken = *candidate.node;
  if (!unbroken.shape || std::exchange(unbroken.shape->reserved_cores, 0) == 0) return false;
  return !gives_the_same(book(booking, cluster, {&unbroken, candidate.partition}),
                         book(booking, cluster, candidate));
}

}  // namespace

bool lets_slurm_spread(const Booking& booking, const Grant& grant) {
  const bool has_one_node = grant.nodes == 1 && grant.lack == Lack::nothing;
  return booking.min_nodes != booking.max_nodes ||
         (booking.max_nodes != 1U && !booking.tasks_per_node && !has_one_node);
}

std::vector<std::string> uncounted_settings(const Booking& booking, const SlurmCluster& cluster,
                                            const Candidate& candidate, const Grant& grant) {
  const Scheduling& site = scheduling_of(cluster, candidate);
  const bool spreads = lets_slurm_spread(booking, grant);
  const bool by_socket = site.unit == Unit::socket;
  const bool is_linear = site.unit == Unit::node;
  const Bytes threads = candidate.node->shape.value_or(NodeShape{}).threads;
  const bool is_thin = grant.nodes > 1 && grant.all_cpus <= grant.nodes * threads &&
                       (booking.tasks > grant.nodes || booking.sockets ||
                        booking.cores_per_socket || booking.threads_per_core > 1U);
  auto doubts = cluster.uncounted;
  if (spreads)
    doubts.insert(doubts.end(), cluster.uncounted_in_spread.begin(),
                  cluster.uncounted_in_spread.end());
  const auto doubt = [&](bool holds, const char* subject) {
    if (holds) doubts.emplace_back(subject);
  };
  doubt(booking.max_nodes != 1U && booking.spread && site.release >= 2505,
        "--spread-job, from Slurm 25.05");
  doubt(site.release == 2405 && booking.cpus_per_task && site.most_memory &&
            site.most_memory->per_cpu && booking.memory_per_cpu > site.most_memory->size,
        "--cpus-per-task with --mem-per-cpu above MaxMemPerCPU, on Slurm 24.05");
  doubt(spreads && site.least_loaded_first && site.release < 2605 &&
            (by_socket || is_thin || booking.tasks_per_core > 1U || booking.tasks_per_socket),
        "LLN, which may spread these ranks otherwise");
  doubt((site.least_loaded_first || is_linear) && site.release >= 2605 && booking.max_nodes == 1U &&
            booking.tasks_per_node && booking.tasks > booking.tasks_per_node,
        "--ntasks above --ntasks-per-node on one node, which Slurm may accept");
  doubt(!booking.tasks && booking.tasks_per_node && booking.tasks_per_node < site.min_nodes,
        "MinNodes above the job's tasks");
  const Bytes task_cpus = times(booking.tasks || booking.tasks_per_node ? grant.ranks : 1,
                                booking.cpus_per_task.value_or(1));
  doubt(is_linear && task_cpus > site.most_cpus_per_node.value_or(UINT32_MAX),
        "MaxCPUsPerNode under select/linear");

  doubt(is_linear && site.most_memory && booking.sharing == Sharing::oversubscribe,
        "--oversubscribe with a limit on memory under select/linear");
  doubt(by_socket && grant.lack == Lack::nothing &&
            depends_on_broken_socket(booking, cluster, candidate),
        "reserved cores under CR_Socket");
  doubt(candidate.node->lists_reserved_cpus &&
            (by_socket || booking.tasks_per_socket || booking.cores_per_socket),
        "which sockets CpuSpecList takes its CPUs from");
  return doubts;
}

}  // namespace shmcheck
