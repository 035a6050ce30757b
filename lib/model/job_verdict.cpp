#include "model/job_verdict.hpp"

#include <algorithm>

namespace shmcheck {

JobOption checked_option(const PlannedJob& job) {
  JobOption option = job.option;
  option.check = true;
  option.off = false;
  if (job.gadget4) {
    option.size = job.gadget4->per_rank();
    option.size_is_per_rank = true;
    option.windows = 1;
  }
  return option;
}

JobVerdict judge_booked(const PlannedJob& job, const Grant& grant, const SlurmNode& node) {
  const ClusterNode known = cluster_node({.name = node.name,
                                          .real_memory = node.real_memory.value_or(0),
                                          .system_memory = node.reserved_memory,
                                          .tmp_disk = node.tmp_disk});
  const JobOption option = job.uses_memfd() ? JobOption{.size = 1} : checked_option(job);
  JobVerdict judged{grant, judge_from_afar({option, grant.ranks, grant.memory}, known, job.policy)};
  judged.tightest = judged.verdict.tightest;
  if (grant.lack == Lack::memory && grant.memory > known.memory && known.memory) {
    judged.tightest = {Limit::free_memory, *grant.memory, *known.memory};
  }
  if (grant.lack == Lack::nothing) judged.store = judged.verdict.decision.store;
  if (!job.gadget4 || job.uses_memfd()) return judged;

  // The check looks at /dev/shm even where the window goes to disk.
  const Node& usual = judged.verdict.node;
  const Bytes shm = std::max(usual.shm.size, std::min(judged.verdict.decision.room, usual.ceiling));
  const Offer check{Limit::shm_space, job.gadget4->own_check(grant.ranks, grant.nodes), shm};
  judged.gadget4_check = check.need;
  if (judged.store == Store::disk && !check.fits()) {
    judged.store.reset();
    judged.tightest = check;
    judged.fails_gadget4_check = true;
  }
  return judged;
}

Result<JobEstimate> estimate_job(const PlannedJob& job, const SlurmCluster& cluster,
                                 std::string_view likely_node) {
  return book_on_cluster(job.booking, cluster, likely_node).map([&](const ClusterBooking& booked) {
    const auto on = [&](const SlurmNode& node) {
      return JobEstimate{judge_booked(job, booked.grant, node), node, booked.scheduling,
                         booked.uncounted, booked.other_kind};
    };
    JobEstimate first = on(booked.node);
    if (first.judged.store) return first;
    JobEstimate roomiest = on(booked.roomiest);
    return roomiest.judged.store ? roomiest : first;
  });
}

Result<void> check_basis(const PlannedJob& job, const JobEstimate& estimate) {
  const Booking& booking = job.booking;
  const Grant& grant = estimate.judged.grant;
  if (grant.lack != Lack::nothing) return {};
  if (booking.sharing == Sharing::exclusive && !estimate.node.shape &&
      (booking.memory_per_cpu || !(booking.tasks || booking.tasks_per_node))) {
    return refuse(
        "what --exclusive books depends on the node; give --node-cores and --node-threads");
  }
  if (!checked_option(job).size && !grant.memory && estimate.scheduling.grants_memory) {
    return refuse(
        "there is no size to work from; give --shmcheck=SIZE, --gadget4=FILE, --mem or "
        "--node-memory");
  }
  return {};
}

}  // namespace shmcheck
