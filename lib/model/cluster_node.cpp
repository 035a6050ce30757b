#include "model/cluster_node.hpp"

namespace shmcheck {

ClusterNode cluster_node(NodeSpec spec) {
  ClusterNode node{.name = std::move(spec.name),
                   .threads_per_core = std::clamp(spec.threads_per_core, 1U, 1024U),
                   .memory = unless_zero(minus(spec.real_memory, spec.system_memory)),
                   .tmp_disk = unless_zero(spec.tmp_disk),
                   .partitions = std::move(spec.partitions)};
  const Bytes cores = times(spec.sockets, spec.cores_per_socket);
  // CPUs counts cores where a site schedules those alone.
  if (spec.cpus == cores && cores > 0) node.threads_per_core = 1;
  const Bytes total = spec.cpus > 0 ? spec.cpus : times(cores, node.threads_per_core);
  const Bytes cpus = spec.effective_cpus > 0 ? spec.effective_cpus : total;
  if (cpus >= node.threads_per_core) {
    node.cores =
        static_cast<std::uint32_t>(std::min<Bytes>(cpus / node.threads_per_core, UINT16_MAX));
  }
  return node;
}

}  // namespace shmcheck
