#include "report/decision_text.hpp"

#include "model/text.hpp"

namespace shmcheck {
namespace {

std::string file_system_field(const FileSystem& fs) {
  if (!fs.is_local()) return std::string(kind_name(fs.kind));
  return fmt::format("{}/{}", size_field(fs.free), size_field(fs.size));
}

std::string_view lack_of_cure(const Case& job) {
  if (job.trouble == Trouble::does_not_fit) {
    return "No flag helps: make the windows smaller, or spread them over more nodes";
  }
  return "No flag helps on this node: use one that holds more, or spread the job over more nodes";
}

}  // namespace

std::string size_field(std::optional<Bytes> size) {
  if (!size) return "unknown";
  return *size >= unlimited / 2 ? "unlimited" : fmt::format("{}M", *size / MiB);
}

std::string decision_fields(const Request& request, const Node& node, const Decision& decision) {
  return fmt::format(
      "ranks={} memory={} checked={} {}={} need={} free-memory={} shm={} max={} tmpfs={} "
      "tmpdisk={} "
      "reserved-shm={} reserved-disk={} verdict={}",
      request.ranks, size_field(request.memory.value_or(0)), decision.checked ? "yes" : "no",
      decision.declared ? "declared" : "guess", format_flag_size(decision.asked),
      format_flag_size(decision.footprint.space()), size_field(node.free_memory),
      file_system_field(node.shm), size_field(node.ceiling), file_system_field(node.disk),
      node.tmp_disk ? size_field(node.tmp_disk) : "-", size_field(node.others.shm),
      size_field(node.others.disk),
      decision.store  ? store_name(*decision.store)
      : decision.busy ? "busy"
                      : "rejected");
}

std::string windows_text(const Decision& decision) {
  return fmt::format("{} of windows ({})", format_size(decision.asked),
                     decision.declared ? "declared" : "a guess");
}

std::string offer_text(const Offer& offer, const SitePolicy& policy) {
  const std::string_view disk = policy.scratch ? "the scratch directory" : "TmpFS";
  const auto has = format_size(offer.has);
  const auto needs = [&](const std::string& but) {
    return fmt::format("needs {}, and {}", format_size(offer.need), but);
  };
  const auto needs_inodes = [&](std::string_view place) {
    return fmt::format("needs {}, and {} has {} free", counted(offer.need, "inode"), place,
                       offer.has);
  };
  switch (offer.limit) {
    case Limit::job_memory:
      return needs("the job's memory is " + has);
    case Limit::free_memory:
      return needs(fmt::format("the node has {} of memory free", has));
    case Limit::shm_space:
      return needs(fmt::format("/dev/shm has {} free and may not grow", has));
    case Limit::ceiling:
      return needs(fmt::format("the site's ceiling on /dev/shm (max=) leaves {}", has));
    case Limit::shm_inodes:
      return needs_inodes("/dev/shm");
    case Limit::shm_read_only:
      return needs("the job may not write to /dev/shm");
    case Limit::disk_space:
      return needs(fmt::format("{} has {} free and unreserved", disk, has));
    case Limit::tmp_disk:
      return needs("TmpDisk offers " + has);
    case Limit::disk_inodes:
      return needs_inodes(disk);
    case Limit::disk_read_only:
      return needs(fmt::format("{} is not writable for the job", disk));
    case Limit::no_disk:
      break;
  }
  return needs(fmt::format("{} is missing{} or on a network", disk,
                           policy.scratch ? ", another user's" : ""));
}

std::string shortage_text(const Request& request, const Decision& decision,
                          const SitePolicy& policy) {
  std::vector<std::string> parts;
  if (request.store_choice() != StoreChoice::disk) {
    parts.push_back("in memory it " + offer_text(decision.in_memory, policy));
  }
  if (request.store_choice() != StoreChoice::memory) {
    parts.push_back("on disk it " + offer_text(decision.on_disk, policy));
  }
  return join(parts, "; ");
}

std::string advice_text(const Case& job, std::string_view aim, bool memory_is_per_cpu) {
  const auto [cure, flags] = advise(job);
  const auto pasted = join(flags, " ");
  const bool replaces = memory_is_per_cpu && contains(pasted, "--mem=");
  const auto say = [&](std::string_view opening, std::string_view verb) {
    return fmt::format("{}, {}{} {}", opening, replaces ? "drop any --mem-per-cpu and " : "", verb,
                       pasted);
  };
  switch (cure) {
    case Cure::ask:
      return say(aim, "ask for");
    case Cure::at_submission:
      return say(aim, "take the option off srun, and give sbatch or salloc");
    case Cure::other_nodes:
      return say(
          aim, fmt::format("take {} off any --nodelist, and pick other nodes with", job.node_name));
    case Cure::wait:
      return fmt::format(
          "{}, start it again once those jobs have ended, or let it wait by itself: use sbatch "
          "with --requeue",
          aim);
    case Cure::skip_check:
      return say(aim, "declare the real size in place of the guess, or skip the check with");
    case Cure::measure:
      return say("Its full need is not known. To measure it", "run once with");
    case Cure::declare:
      return "next time declare " + pasted;
    case Cure::none:
      break;
  }
  return job.trouble == Trouble::none ? "" : std::string(lack_of_cure(job));
}

std::string rejection_text(const Case& job, bool memory_is_per_cpu) {
  const Decision decision = decide(job.request, job.node, job.policy);
  const auto fixed = job.request.fixed_store;
  return fmt::format(
      "node {} {} hold {} for {}: {}.{} {}", job.node_name,
      decision.busy ? "is busy with other jobs' reservations, and cannot now" : "cannot",
      windows_text(decision), counted(job.request.ranks, "rank"),
      shortage_text(job.request, decision, job.policy),
      fixed ? fmt::format(" The job's first step here fixed its store as {}.", store_name(*fixed))
            : "",
      advice_text(job, "To run", memory_is_per_cpu));
}

std::string refusal_text(const Refusal& refusal, const SitePolicy& policy, bool memory_is_per_cpu) {
  const auto& [name, request, node, decision] = refusal.shown;
  Case job{.request = request, .node = node, .policy = policy};
  if (refusal.is_named) {
    job.node_name = name;
    return rejection_text(job, memory_is_per_cpu);
  }
  const auto opening = refusal.fitting == 0
                           ? "no node can hold this job"
                           : fmt::format("only {} can hold this job, which needs more",
                                         counted(refusal.fitting, "node"));
  const auto closest = fmt::format("Node {} comes closest, and cannot hold {} for {}", name,
                                   windows_text(decision), counted(request.ranks, "rank"));
  return fmt::format("{}{}: {}. {}", opening, name.empty() ? "" : ". " + closest,
                     shortage_text(request, decision, policy),
                     advice_text(job, "To run", memory_is_per_cpu));
}

std::string_view obstacle_text(Obstacle obstacle) {
  switch (obstacle) {
    case Obstacle::no_requeue:
      return "it may not be requeued";
    case Obstacle::required_node:
      return "--nodelist names a node that is too small";
    case Obstacle::too_many_requeues:
      return "it has used up the site's max-requeues";
    case Obstacle::no_node_left:
      break;
  }
  return "too few nodes that could hold it are left";
}

}  // namespace shmcheck
