#include "cli/input/cluster_fields.hpp"

#include <algorithm>
#include <set>

#include "model/hostlist.hpp"
#include "model/layout.hpp"
#include "model/text.hpp"

namespace shmcheck {
namespace {

std::uint32_t cores_in_list(std::string_view cpus, std::uint32_t threads) {
  std::set<std::uint64_t> cores;
  for (const auto& cpu :
       expand_hosts(fmt::format("[{}]", cpus)).value_or(std::vector<std::string>{})) {
    cores.insert(to_number(cpu).value_or(0) / threads);
  }
  return static_cast<std::uint32_t>(cores.size());
}

Result<NodeShape> read_shape(Fields& fields) {
  const auto positive = [&](std::string_view key) -> Bytes {
    return std::max(fields.number(key).value_or(1), 1U);
  };
  Count cpus = fields.number("CPUTot");
  for (const auto* key : {"CPUs", "Procs"}) cpus = cpus ? cpus : fields.number(key);
  const Bytes cores = positive("CoresPerSocket");
  const Bytes threads = positive("ThreadsPerCore");
  Bytes sockets = positive("Boards") * positive("SocketsPerBoard");
  if (fields["SocketsPerBoard"].empty() && fields.number("Sockets")) {
    sockets = positive("Sockets");
  } else if (fields["SocketsPerBoard"].empty() && cpus > 0U && *cpus % (cores * threads) == 0) {
    sockets = *cpus / (cores * threads);
  }
  if (times(times(sockets, cores), threads) > most_ranks)
    return refuse("it has more than {} CPUs", most_ranks);
  // CPUs may count cores or sockets, where a site schedules those alone.
  NodeShape shape{.sockets = static_cast<std::uint32_t>(sockets),
                  .cores_per_socket = cpus == sockets ? 1 : static_cast<std::uint32_t>(cores),
                  .hardware_threads = static_cast<std::uint32_t>(threads)};
  shape.threads = cpus == shape.cores() ? 1 : shape.hardware_threads;
  shape.reserved_cores = fields.number("CoreSpecCount").value_or(0);
  if (!fields["CpuSpecList"].empty() && (shape.reserved_cores == 0 || fields["CPUTot"].empty())) {
    shape.reserved_cores = cores_in_list(fields["CpuSpecList"], shape.threads);
  }
  if (const auto effective = fields.number("CPUEfctv")) {
    shape.reserved_cores = shape.cores() - std::min(*effective / shape.threads, shape.cores());
  }
  if (shape.reserved_cores >= shape.cores()) shape.reserved_cores = std::min(shape.cores() - 1, 1U);
  return shape;
}

std::optional<MemoryRule> read_memory_rule(Fields& fields, const std::string& prefix) {
  const auto size = [&](const std::string& key) -> std::optional<Bytes> {
    if (fields[key].empty()) return std::nullopt;
    return fields.number(key).value_or(0) * MiB;  // scontrol shows 0 as UNLIMITED
  };
  return memory_rule(size(prefix + "MemPerNode"), size(prefix + "MemPerCPU"));
}

/// What both the cluster and a partition can set.
void read_memory_and_unit(Fields& fields, Scheduling& scheduling, bool may_set_unit) {
  const auto usual = read_memory_rule(fields, "Def");
  scheduling.default_memory =
      fields["PartitionName"].empty()
          ? usual.value_or(MemoryRule{})
          : partition_default(usual, scheduling.default_memory, scheduling.release);
  if (const auto most = read_memory_rule(fields, "Max"))
    scheduling.most_memory = most->size > 0 ? most : std::nullopt;
  std::string defaults(fields["JobDefaults"]);
  std::ranges::replace(defaults, ',', ' ');
  for (const auto size : {fields.number("DefMemPerGPU"), Fields(defaults).number("DefMemPerGPU")}) {
    if (size > 0U) scheduling.default_memory_per_gpu = *size * MiB;
  }
  const auto parameters = lower(fields["SelectTypeParameters"]);
  for (const auto word : split(parameters, ",")) {
    const auto unit = word.substr(0, word.rfind("_memory"));
    if (!may_set_unit ||
        (unit != "cr" && unit != "cr_cpu" && unit != "cr_core" && unit != "cr_socket"))
      continue;
    scheduling.unit = unit == "cr_core"     ? Unit::core
                      : unit == "cr_socket" ? Unit::socket
                                            : Unit::cpu;
    scheduling.grants_memory = unit != word;
  }
}

void note_uncounted(SlurmCluster& cluster, Fields& fields, std::string_view selector) {
  const auto note = [&](std::vector<std::string>& list, std::string_view key,
                        std::string_view effect) {
    list.push_back(fmt::format("{}={}, which {}", key, fields[key].substr(0, 80), effect));
  };
  for (const auto* key : {"JobSubmitPlugins", "CliFilterPlugins"}) {
    if (!fields[key].empty()) note(cluster.uncounted, key, "may change the request");
  }
  if (selector != "select/cons_tres" && selector != "select/linear") {
    note(cluster.uncounted, "SelectType", "books by other rules than select/cons_tres");
  }
  if (cluster.source == Source::slurm_conf && !fields["MaxNodeCount"].empty()) {
    note(cluster.uncounted, "MaxNodeCount", "allows nodes that slurm.conf does not list");
  }
  const auto topology = lower(fields["TopologyPlugin"]);
  if (!topology.empty() && !topology.ends_with("/none") && !topology.ends_with("/default") &&
      !topology.ends_with("/flat")) {
    note(cluster.uncounted_in_spread, "TopologyPlugin", "may spread the ranks otherwise");
  }
  const auto enforced = lower(fields["AccountingStorageEnforce"]);
  for (const auto* word : {"limits", "safe", "all"}) {
    if (enforced.find(word) == std::string::npos) continue;
    note(cluster.uncounted_in_spread, "AccountingStorageEnforce", "may limit the job's nodes");
    break;
  }
}

}  // namespace

Result<SlurmNode> read_node(Fields fields) {
  SlurmNode node{.name = std::string(fields["NodeName"])};
  const auto shape = read_shape(fields);
  if (const auto memory = fields.number("RealMemory")) node.real_memory = *memory * MiB;
  node.reserved_memory = fields.number("MemSpecLimit").value_or(0) * MiB;
  if (node.reserved_memory >= node.real_memory) node.reserved_memory = 0;
  node.tmp_disk = fields.number("TmpDisk").value_or(0) * MiB;
  node.weight = fields.number("Weight").value_or(1);
  node.features = fields[fields["AvailableFeatures"].empty() ? "Features" : "AvailableFeatures"];
  node.has_gpus = fields["Gres"].find("gpu") != std::string_view::npos;
  node.lists_reserved_cpus = !fields["CpuSpecList"].empty() && fields["CPUTot"].empty();
  if (!shape || fields.problem()) {
    return refuse("node {}: {}", quoted_text(node.name),
                  shape ? fields.problem().value_or("") : shape.error());
  }
  node.shape = *shape;
  return node;
}

Result<SlurmCluster> read_settings(Fields fields, Source source, int release) {
  SlurmCluster cluster{.source = source};
  auto selector = lower(fields["SelectType"]);
  if (selector.empty()) selector = release < 2311 ? "select/linear" : "select/cons_tres";
  const bool is_linear = selector == "select/linear";
  const auto parameters = lower(fields["SelectTypeParameters"]);
  const auto has = [&](std::string_view word) {
    return parameters.find(word) != std::string::npos;
  };
  cluster.scheduling = {.release = release,
                        .grants_memory = !is_linear,
                        .one_task_per_core = has("one_task_per_core"),
                        .block_by_default = has("default_dist_block"),
                        .pack_nodes = has("pack_nodes"),
                        .least_loaded_first = has("cr_lln"),
                        .jobs_reserve_cores = conf_flag(fields["AllowSpecResourcesUsage"])};
  read_memory_and_unit(fields, cluster.scheduling, true);
  if (is_linear) cluster.scheduling.unit = Unit::node;
  note_uncounted(cluster, fields, selector);
  if (const auto& problem = fields.problem()) return tl::unexpected(*problem);
  return cluster;
}

Result<Partition> read_partition(Fields fields, const Scheduling& of_cluster) {
  Partition partition{std::string(fields["PartitionName"]), conf_flag(fields["Default"]),
                      std::string(fields["Nodes"]), of_cluster};
  Scheduling& scheduling = partition.scheduling;
  read_memory_and_unit(fields, scheduling,
                       scheduling.unit == Unit::core || scheduling.unit == Unit::socket);
  const auto sharing = lower(fields[fields["OverSubscribe"].empty() ? "Shared" : "OverSubscribe"]);
  scheduling.whole_nodes = sharing == "exclusive" || same_word(fields["Exclusive"], "node") ||
                           same_word(fields["Exclusive"], "topo") ||
                           conf_flag(fields["ExclusiveTopo"]);
  scheduling.forces_sharing = sharing.starts_with("force") && sharing != "force:1";
  scheduling.least_loaded_first |= conf_flag(fields["LLN"]);
  scheduling.most_cpus_per_node = fields.number("MaxCPUsPerNode");
  scheduling.most_cpus_per_socket = fields.number("MaxCPUsPerSocket");
  scheduling.min_nodes = fields.number("MinNodes");
  scheduling.max_nodes = fields.number("MaxNodes");
  if (const auto& problem = fields.problem())
    return refuse("partition {}: {}", quoted_text(partition.name), *problem);
  return partition;
}

}  // namespace shmcheck
