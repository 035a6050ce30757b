#include "controller/queries.hpp"

#include <algorithm>

#include "controller/bounded_call.hpp"
#include "controller/slurm_api.hpp"
#include "model/hostlist.hpp"
#include "model/text.hpp"

namespace shmcheck {
namespace {

using slurm_api::text;

/// A line for each node: "NAME CORES THREADS MEMORY TMPDISK PARTITIONS".
std::string list_nodes() {
  node_info_msg_t* message = nullptr;  // freed with the helper process
  if (slurm_load_node(0, &message, SHOW_ALL) != SLURM_SUCCESS)
    slurm_api::throw_refusal("list nodes");
  partition_info_msg_t* partitions = nullptr;
  if (slurm_load_partitions(0, &partitions, SHOW_ALL) != SLURM_SUCCESS) {
    slurm_api::throw_refusal("list partitions");
  }
  slurm_populate_node_partitions(message, partitions);
  std::string listing;
  for (const auto& node : std::span(message->node_array, message->record_count)) {
    if (node.name == nullptr) continue;
    listing += fmt::format("{} {} {} {} {} {},\n", node.name, node.sockets * node.cores,
                           node.threads, node.real_memory, node.tmp_disk, text(node.partitions));
  }
  return listing;
}

bool holds_node(std::uint32_t job, const std::string& node) {
  const slurm_api::LoadedJob loaded(job);
  return std::ranges::any_of(loaded.records(), [&](const slurm_job_info_t& record) {
    if (slurm_api::number_of(record) != job) return false;
    const auto state = record.job_state & JOB_STATE_BASE;
    const bool active = state == JOB_RUNNING || state == JOB_SUSPENDED;
    return (record.job_state & JOB_COMPLETING) != 0 ||
           (active && (node.empty() || host_index(text(record.nodes), node)));
  });
}

}  // namespace

std::vector<ClusterNode> load_cluster(std::chrono::milliseconds patience) {
  std::vector<ClusterNode> nodes;
  const auto listing = bounded_call(list_nodes, patience);
  for (const auto line : lines(listing)) {
    const auto fields = words(line);
    const auto number = [&](std::size_t index) { return to_number(fields.at(index)).value_or(0); };
    const auto partitions = split(fields.at(5), ",");
    nodes.push_back({std::string(fields[0]),
                     static_cast<std::uint32_t>(number(1)),
                     static_cast<std::uint32_t>(number(2)),
                     number(3) * MiB,
                     number(4) * MiB,
                     {partitions.begin(), partitions.end()}});
  }
  return nodes;
}

std::set<std::uint32_t> ended_jobs(const std::vector<std::uint32_t>& jobs, const std::string& node,
                                   std::chrono::milliseconds patience) {
  const auto marks = bounded_call(
      [&] {
        slurm_init(nullptr);  // newer epilogs load no authentication plugin by themselves
        std::string found;
        for (const auto job : jobs) found += holds_node(job, node) ? 'h' : 'e';
        return found;
      },
      patience);
  std::set<std::uint32_t> ended;
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    if (marks.at(i) == 'e') ended.insert(jobs[i]);
  }
  return ended;
}

std::string avoided_nodes(std::uint32_t job, std::chrono::milliseconds patience) {
  return bounded_call(
      [&] {
        const slurm_api::LoadedJob loaded(job);
        for (const auto& record : loaded.records()) {
          if (slurm_api::number_of(record) == job && record.restart_cnt > 0) {
            return std::string(text(record.exc_nodes));
          }
        }
        return std::string();
      },
      patience);
}

}  // namespace shmcheck
