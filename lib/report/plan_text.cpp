#include "report/plan_text.hpp"

#include "model/text.hpp"

namespace shmcheck {
namespace {

std::string field_size(Bytes size) {
  return size >= unlimited ? "unlimited" : fmt::format("{}M", size / MiB);
}

std::string file_system_field(const FileSystem& fs) {
  if (!fs.is_local()) return std::string(kind_name(fs.kind));
  return fmt::format("{}/{}", field_size(fs.free), field_size(fs.size));
}

std::string_view verdict_field(const Plan& plan) {
  return plan.store ? store_name(*plan.store) : "rejected";
}

std::string windows_text(const Plan& plan) {
  return fmt::format("{} of windows ({})", format_size(plan.asked),
                     plan.declared ? "declared" : "a guess");
}

std::string memory_cure(const Plan& plan) {
  return fmt::format("ask for --mem={} plus the program's other memory",
                     format_flag_size(plan.footprint.memory()));
}

}  // namespace

std::string plan_fields(const Request& request, const Node& node, const Plan& plan) {
  return fmt::format(
      "ranks={} memory={} checked={} {}={} need={} free-memory={} shm={} tmpfs={} tmpdisk={} "
      "reserved-shm={} reserved-disk={} verdict={} grow-to={}",
      request.ranks, field_size(request.memory), plan.checked ? "yes" : "no",
      plan.declared ? "declared" : "guess", format_flag_size(plan.asked),
      format_flag_size(plan.footprint.space()), field_size(node.free_memory),
      file_system_field(node.shm), file_system_field(node.tmp),
      node.tmp_disk > 0 ? field_size(node.tmp_disk) : "-", field_size(node.others.shm),
      field_size(node.others.disk), verdict_field(plan), field_size(plan.grow_to));
}

std::string request_text(const Request& request) {
  return fmt::format(
      "{}, {}", counted(request.ranks, "rank"),
      request.memory > 0 ? format_size(request.memory) + " of memory" : "no memory grant");
}

std::string plan_text(const Request& request, const Plan& plan) {
  auto text =
      fmt::format("{}; {} and {} of transport; store {}", request_text(request), windows_text(plan),
                  format_size(plan.footprint.transport), verdict_field(plan));
  if (plan.store) text += fmt::format(", holding up to {}", format_size(plan.usable));
  if (plan.grow_to > 0) text += fmt::format("; /dev/shm grown to {}", format_size(plan.grow_to));
  return text;
}

std::string offer_text(const Offer& offer) {
  const auto needs = [&](fmt::format_string<std::string> has) {
    return fmt::format("needs {}, and {}", format_size(offer.need),
                       fmt::format(has, format_size(offer.has)));
  };
  switch (offer.limit) {
    case Limit::job_memory:
      return needs("the job's memory is {}");
    case Limit::free_memory:
      return needs("the node has {} of memory free");
    case Limit::shm_space:
      return needs("/dev/shm has {} free and may not grow");
    case Limit::disk_space:
      return needs("TmpFS has {} free and unreserved");
    case Limit::tmp_disk:
      return needs("TmpDisk offers {}");
    case Limit::no_disk:
      break;
  }
  return fmt::format("needs {}, and TmpFS is missing or on a network", format_size(offer.need));
}

std::string shortage_text(const JobOption& option, const Plan& plan) {
  std::vector<std::string> parts;
  if (option.store != StoreChoice::disk)
    parts.push_back("in memory it " + offer_text(plan.in_memory));
  if (option.store != StoreChoice::memory)
    parts.push_back("on disk it " + offer_text(plan.on_disk));
  return join(parts, "; ");
}

std::string cure_text(const JobOption& option, const Plan& plan) {
  std::vector<std::string> cures;
  if (option.store == StoreChoice::disk) {
    if (plan.in_memory.fits()) cures.emplace_back("drop store=disk");
  } else if (plan.in_memory.limit == Limit::job_memory) {
    cures.push_back(memory_cure(plan));
  } else {
    cures.emplace_back("use nodes with more memory, or --exclusive");
  }
  if (option.store == StoreChoice::memory) {
    if (plan.on_disk.fits())
      cures.emplace_back("let the job use the disk with --shmcheck=store=auto");
  } else {
    cures.push_back(
        fmt::format("pick nodes with --tmp={}", format_flag_size(plan.footprint.window_space())));
  }
  cures.emplace_back(plan.declared ? "put fewer ranks or smaller windows on each node"
                                   : "replace the guess with --shmcheck=SIZE");
  return join(cures, ", or ");
}

std::string rejection_text(std::string_view node, const Request& request, const Plan& plan) {
  return fmt::format("node {} cannot hold {} for {}: {}. To run, {}.", node, windows_text(plan),
                     counted(request.ranks, "rank"), shortage_text(request.option, plan),
                     cure_text(request.option, plan));
}

std::string disk_fallback_text(std::string_view node, const Plan& plan) {
  const auto cure = plan.in_memory.limit == Limit::job_memory
                        ? memory_cure(plan)
                        : fmt::format("use a node that can hold --mem={} in /dev/shm",
                                      format_flag_size(plan.footprint.memory()));
  return fmt::format(
      "{}: windows go to disk, since in memory the job {}. Random access there is 10 or more times "
      "slower, and only Open MPI and Intel MPI can be moved. To avoid it, {}.",
      node, offer_text(plan.in_memory), cure);
}

std::string_view obstacle_text(Obstacle obstacle) {
  switch (obstacle) {
    case Obstacle::no_requeue:
      return "it may not be requeued; submit it with --requeue";
    case Obstacle::required_node:
      return "--nodelist names a node that is too small; drop that node";
    case Obstacle::too_many_requeues:
      return "it has used up the site's max-requeues; name fitting nodes with --nodelist";
    case Obstacle::no_node_left:
      break;
  }
  return "too few nodes that could hold it are left; see `shmcheck nodes`";
}

}  // namespace shmcheck
