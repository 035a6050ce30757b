#include "controller/queries.hpp"

#include <map>
#include <set>

#include "controller/bounded_call.hpp"
#include "controller/slurm_api.hpp"
#include "model/hostlist.hpp"
#include "model/text.hpp"
#include "node/clock.hpp"
#include "node/slurm_conf.hpp"

namespace shmcheck {
namespace {

using slurm_api::text;

// Each answer crosses from the helper process as lines of words. What it loads goes with it.

std::string list_cluster() {
  void* federation = nullptr;
  node_info_msg_t* nodes = nullptr;
  partition_info_msg_t* partitions = nullptr;
  if (slurm_load_federation(&federation) != SLURM_SUCCESS ||
      slurm_load_node(0, &nodes, SHOW_ALL | SHOW_LOCAL | SHOW_FUTURE) != SLURM_SUCCESS ||
      slurm_load_partitions(0, &partitions, SHOW_ALL | SHOW_LOCAL) != SLURM_SUCCESS) {
    slurm_api::throw_refusal("list its nodes");
  }
  slurm_populate_node_partitions(nodes, partitions);
  std::string listing = federation != nullptr ? "federated\n" : "";
  for (const auto& node : std::span(nodes->node_array, nodes->record_count)) {
    listing +=
        node.name == nullptr
            ? "hidden\n"
            : fmt::format("node {} {} {} {} {} {} {} {} {} {},\n", node.name, node.sockets,
                          node.cores, node.threads, node.cpus, node.cpus_efctv, node.real_memory,
                          node.mem_spec_limit, node.tmp_disk, text(node.partitions));
  }
  for (const auto& partition : std::span(partitions->partition_array, partitions->record_count)) {
    listing += fmt::format("partition {} {} {}\n", text(partition.name),
                           (partition.flags & PART_FLAG_DEFAULT) != 0, text(partition.nodes));
  }
  return listing;
}

ClusterNode read_node(const std::vector<std::string_view>& fields) {
  const auto number = [&](std::size_t index) { return to_number(fields.at(index)).value_or(0); };
  const auto count = [&](std::size_t index) { return static_cast<std::uint32_t>(number(index)); };
  const auto partitions = split(fields.at(10), ",");
  return cluster_node({std::string(fields[1]),
                       count(2),
                       count(3),
                       count(4),
                       count(5),
                       count(6),
                       number(7) * MiB,
                       number(8) * MiB,
                       number(9) * MiB,
                       {partitions.begin(), partitions.end()}});
}

/// A partition's list still names the nodes that the controller hides. Returns how many it found.
std::size_t add_hidden_nodes(NodeList& list,
                             const std::map<std::string_view, std::string_view>& members) {
  std::set<std::string> shown;
  for (const auto& node : list.nodes) shown.insert(node.name);
  std::map<std::string, std::vector<std::string>> hidden;
  for (const auto& [partition, hosts] : members) {
    for (auto& name : expand_hosts(hosts).value_or(std::vector<std::string>{})) {
      if (!shown.contains(name)) hidden[std::move(name)].emplace_back(partition);
    }
  }
  const SlurmConf conf = hidden.empty() ? SlurmConf() : SlurmConf::find().value_or(SlurmConf());
  for (auto& [name, partitions] : hidden) {
    const auto line = conf.node(name).value_or(SlurmConf::Settings{});
    list.nodes.push_back(cluster_node({.name = name,
                                       .real_memory = conf_size(value_of(line, "realmemory")),
                                       .tmp_disk = conf_size(value_of(line, "tmpdisk")),
                                       .partitions = std::move(partitions)}));
  }
  return hidden.size();
}

std::string list_active(const slurm_api::LoadedJob& loaded) {
  std::string listing;
  for (const auto& job : loaded.records()) {
    const auto state = job.job_state & JOB_STATE_BASE;
    const bool is_completing = (job.job_state & JOB_COMPLETING) != 0;
    if (!is_completing && state != JOB_RUNNING && state != JOB_SUSPENDED) continue;
    listing += fmt::format("{} {} {} {} {},\n", slurm_api::number_of(job), job.user_id,
                           job.start_time, is_completing, text(job.nodes));
  }
  return listing;
}

}  // namespace

Cluster load_cluster(std::chrono::milliseconds patience) {
  Cluster cluster;
  std::size_t hidden = 0;
  std::map<std::string_view, std::string_view> members;
  const auto listing = bounded_call(list_cluster, patience);
  for (const auto line : lines(listing)) {
    const auto fields = words(line);
    if (fields.at(0) == "node") cluster.list.nodes.push_back(read_node(fields));
    if (fields[0] == "hidden") ++hidden;
    if (fields[0] == "federated") cluster.is_federated = true;
    if (fields[0] != "partition") continue;
    if (fields.at(2) == "true") cluster.list.default_partition = fields[1];
    if (fields.size() > 3) members[fields[1]] = fields[3];
  }
  cluster.list.is_complete = hidden == 0 || add_hidden_nodes(cluster.list, members) >= hidden;
  return cluster;
}

std::vector<ActiveJob> load_active_jobs(const std::vector<std::uint32_t>& jobs,
                                        const std::vector<std::uint32_t>& users,
                                        std::chrono::milliseconds patience) {
  const auto listing = bounded_call(
      [&] {
        slurm_init(nullptr);  // newer epilogs load no authentication plugin by themselves
        std::string found;
        for (const auto job : jobs) found += list_active(slurm_api::LoadedJob(job));
        for (const auto user : users) found += list_active(slurm_api::LoadedJob::of_user(user));
        return found;
      },
      patience);
  std::vector<ActiveJob> active;
  for (const auto line : lines(listing)) {
    const auto fields = words(line);
    const auto number = [&](std::size_t index) {
      return parse_count(fields.at(index), 0, UINT32_MAX).value_or(0);
    };
    const auto nodes = fields.at(4);
    active.push_back({{number(0), number(1)},
                      std::string(nodes.substr(0, nodes.size() - 1)),
                      time_of(number(2), 0),
                      fields[3] == "true"});
  }
  return active;
}

}  // namespace shmcheck
