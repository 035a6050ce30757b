#include "model/cluster_node.hpp"

namespace shmcheck {

Node idle_node(const ClusterNode& node, Bytes shm_size) {
  const Bytes memory = node.memory > 0 ? node.memory : unlimited;
  const Bytes disk = node.tmp_disk > 0 ? node.tmp_disk : unlimited;
  return {.total_memory = memory,
          .free_memory = memory,
          .shm = {FileSystemKind::memory, shm_size, shm_size},
          .tmp = {FileSystemKind::disk, unlimited, unlimited},
          .tmp_disk = disk};
}

}  // namespace shmcheck
