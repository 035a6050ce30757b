#include "model/test_submission.hpp"

#include <algorithm>

#include "model/text.hpp"

namespace shmcheck {
namespace {

/// A test submission heeds no weights, may skip the partition's limits on memory, and miscounts the
/// CPUs of an exclusive partition.
bool agrees(const TestAnswer& answer, const Booking& booking, const SlurmCluster& cluster,
            Partition partition) {
  const auto node = std::ranges::find(cluster.nodes, answer.nodes.front(), &SlurmNode::name);
  const auto matches = [&] {
    const Grant grant = book(booking, cluster, {&*node, &partition}, answer.nodes.size());
    return grant.lack == Lack::nothing && grant.nodes == answer.nodes.size() &&
           (grant.all_cpus == answer.cpus || partition.scheduling.whole_nodes);
  };
  if (node == cluster.nodes.end()) return false;
  if (matches()) return true;
  partition.scheduling.most_memory.reset();
  return matches();
}

/// It also passes jobs that those limits would keep from ever starting.
bool is_held_by_limits(const Grant& grant, const Scheduling& scheduling) {
  return grant.lack == Lack::permission ||
         (grant.lack != Lack::nothing && (scheduling.most_memory || scheduling.whole_nodes));
}

}  // namespace

std::optional<std::vector<JobFlag>> flags_to_test(const PlannedJob& job,
                                                  const SlurmCluster& cluster, const Grant& grant) {
  const Booking& booking = job.booking;
  const bool is_for_others = std::ranges::any_of(
      job.flags, [](const JobFlag& flag) { return flag.name.starts_with("cluster"); });
  // A test submission uses no node beyond --nodelist.
  const bool outgrows_list =
      !booking.named_nodes.empty() && grant.nodes > booking.named_nodes.size();
  if (cluster.source != Source::controller || cluster.described_node || is_for_others ||
      outgrows_list)
    return std::nullopt;
  // It also takes the most nodes that it may, which from 26.05 is one for each task.
  const bool takes_too_many = booking.fewest_nodes || (cluster.scheduling.release >= 2605 &&
                                                       !booking.max_nodes && !booking.spread);
  auto flags = job.flags;
  if (takes_too_many && (booking.tasks || booking.tasks_per_node) && grant.lack == Lack::nothing) {
    flags.push_back({"nodes", std::to_string(grant.nodes)});
  }
  return flags;
}

Result<JobEstimate> estimate_with_answer(PlannedJob job, const SlurmCluster& cluster,
                                         const TestAnswer& answer) {
  const auto partition = std::ranges::find(cluster.partitions, answer.partition, &Partition::name);
  auto& asked = job.booking.partitions;
  const bool is_known = !answer.refusal && partition != cluster.partitions.end();
  const bool was_moved =
      is_known &&
      (asked.empty() ? !partition->is_default : std::ranges::count(asked, answer.partition) == 0);
  if (was_moved) asked = {answer.partition};
  auto estimate = estimate_job(job, cluster, is_known ? answer.nodes.front() : "");
  if (!estimate) return estimate;
  auto& doubts = estimate->uncounted;
  if (was_moved) doubts.push_back("what moved a test submission to partition " + answer.partition);
  if (answer.refusal) {
    if (estimate->judged.grant.lack == Lack::nothing)
      doubts.push_back("a test submission failed: " + *answer.refusal);
  } else if (!is_known || !(is_held_by_limits(estimate->judged.grant, partition->scheduling) ||
                            agrees(answer, job.booking, cluster, *partition))) {
    doubts.push_back(fmt::format("a test submission got {} on {}", counted(answer.cpus, "CPU"),
                                 counted(answer.nodes.size(), "node")));
  }
  return estimate;
}

}  // namespace shmcheck
