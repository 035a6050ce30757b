#include "model/paste_lines.hpp"

#include <algorithm>

#include "model/advice.hpp"

namespace shmcheck {
namespace {

void drop(PlannedJob& job, std::initializer_list<std::string_view> names) {
  std::erase_if(job.flags,
                [&](const JobFlag& flag) { return std::ranges::count(names, flag.name) > 0; });
}

/// Busy nodes change how Slurm spreads a bare task count, and with it the size of the windows.
PlannedJob pinned(PlannedJob job, const Grant& grant) {
  const bool names_nodes = grant.nodes > 1 || job.booking.min_nodes;
  drop(job, {"nodes", "ntasks", "ntasks-per-node", "spread-job", "use-min-nodes"});
  job.flags.insert(job.flags.begin(), {"ntasks-per-node", std::to_string(grant.ranks)});
  if (names_nodes) job.flags.insert(job.flags.begin(), {"nodes", std::to_string(grant.nodes)});
  Booking& booking = job.booking;
  booking.min_nodes = booking.max_nodes = names_nodes ? Count(grant.nodes) : std::nullopt;
  booking.tasks.reset();
  booking.tasks_per_node = grant.ranks;
  booking.spread = false;
  return job;
}

PlannedJob with_memory(PlannedJob job, Bytes memory) {
  drop(job, {"mem", "mem-per-cpu", "mem-per-gpu"});
  job.flags.push_back({"mem", format_flag_size(memory)});
  job.booking.memory = memory;
  return job;
}

/// The sizes of --mem to try before the job's own: the advised one, and all that a node may give.
std::vector<Bytes> memory_to_try(const PlannedJob& job, const JobEstimate& estimate) {
  const auto& [grant, verdict, store, tightest, check, fails_check] = estimate.judged;
  const Scheduling& scheduling = estimate.scheduling;
  if (!scheduling.grants_memory || !verdict.decision.declared ||
      job.option.store == StoreChoice::disk)
    return {};
  const Bytes windows = job.uses_memfd() ? times(job.gadget4->max_mem_size, grant.ranks)
                                         : verdict.decision.footprint.memory();
  const Bytes advised = memory_to_ask(windows, grant.ranks);
  // What memfd leaves untouched costs nothing, so a job that runs in less keeps its own figure.
  if (grant.lack == Lack::nothing && grant.memory && (grant.memory >= advised || job.uses_memfd()))
    return {};
  Bytes most = minus(estimate.node.real_memory.value_or(unlimited), estimate.node.reserved_memory);
  if (const auto limit = scheduling.most_memory; limit && !limit->per_cpu)
    most = std::min(most, limit->size);
  const bool has_most = grant.lack == Lack::nothing && grant.memory >= most;
  return most < advised && most > windows && !has_most ? std::vector{most, advised}
                                                       : std::vector{advised};
}

std::vector<JobFlag> complete_flags(PlannedJob job, const JobEstimate& estimate,
                                    const SlurmCluster& cluster) {
  const JobVerdict& judged = estimate.judged;
  // --tmp shuts out every node whose TmpDisk is not set.
  const bool knows_disks = estimate.node.tmp_disk > 0 || cluster.source == Source::nothing;
  if (judged.store == Store::disk && knows_disks && !job.policy.scratch &&
      job.booking.tmp_disk < judged.tightest.need) {
    drop(job, {"tmp"});
    job.flags.push_back({"tmp", format_flag_size(judged.tightest.need)});
  }
  const bool is_bare = job.option == JobOption{.check = true};
  if (!job.uses_memfd()) job.flags.push_back({"shmcheck", is_bare ? "" : option_text(job.option)});
  return job.flags;
}

}  // namespace

PasteLines lines_to_paste(const PlannedJob& given, const SlurmCluster& cluster,
                          const JobEstimate& estimate, bool may_pin) {
  const Grant& grant = estimate.judged.grant;
  PlannedJob job = given;
  // The line rounds a size up to whole MiB.
  job.option = parse_job_option(option_text(checked_option(job))).value_or(JobOption{});
  if (may_pin && grant.is_even) {
    const PlannedJob fixed = pinned(job, grant);
    const auto booked = book_on_cluster(fixed.booking, cluster);
    if (booked && gives_the_same(booked->grant, grant)) job = fixed;
  }
  std::vector<PlannedJob> attempts;
  for (const Bytes memory : memory_to_try(job, estimate))
    attempts.push_back(with_memory(job, memory));
  attempts.push_back(job);
  for (const auto& attempt : attempts) {
    const auto tried = estimate_job(attempt, cluster);
    if (tried && tried->judged.store && tried->judged.grant.nodes == grant.nodes &&
        tried->judged.grant.ranks == grant.ranks) {
      return {complete_flags(attempt, *tried, cluster), &attempt != &attempts.back()};
    }
  }
  if (!job.gadget4 || job.gadget4->build != Gadget4::Build::unknown) return {};
  job.gadget4->build = Gadget4::Build::memfd;
  PasteLines lines = lines_to_paste(job, cluster, estimate, may_pin);
  lines.only_for_memfd = !lines.flags.empty();
  return lines;
}

}  // namespace shmcheck
