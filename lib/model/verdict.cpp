#include "model/verdict.hpp"

#include "model/shm_size.hpp"
#include "model/step.hpp"

namespace shmcheck {

Node node_at_best(const ClusterNode& node, const SitePolicy& policy) {
  // Slurm's default RealMemory is 1 MiB, which says nothing of a node.
  const Bytes memory = node.memory > MiB ? *node.memory : unlimited;
  return {.total_memory = memory,
          .free_memory = memory,
          .shm = {FileSystemKind::memory, unlimited, unlimited},
          .disk = {FileSystemKind::disk, unlimited, unlimited},
          .tmp_disk = policy.scratch ? std::nullopt : node.tmp_disk};
}

Node usual_node(const ClusterNode& node, const JobOption& option, const SitePolicy& policy) {
  Node usual = node_at_best(node, policy);
  if (usual.total_memory < unlimited) {
    usual.shm.size = usual.shm.free = usual.total_memory / 2;
    usual.ceiling = growth_ceiling(policy, usual.total_memory, true);
  }
  if (wants_private_shm(option, policy)) usual.shm_owner = ShmOwner::private_store;
  return usual;
}

Verdict judge_from_afar(const Request& request, const ClusterNode& node, const SitePolicy& policy) {
  Verdict verdict{request, usual_node(node, request.option, policy)};
  const Decision& decision = verdict.decision = decide(request, verdict.node, policy);
  const bool by_disk =
      decision.store ? decision.store == Store::disk : request.option.store != StoreChoice::memory;
  verdict.certain = decision.store != Store::disk || verdict.node.tmp_disk;
  verdict.grown =
      decision.room > verdict.node.shm.size && verdict.node.ceiling > verdict.node.shm.size;
  verdict.tightest = by_disk ? decision.on_disk : decision.in_memory;
  return verdict;
}

}  // namespace shmcheck
