#include "node/topology.hpp"

#include <hwloc.h>

#include <memory>

#include "node/shared_library.hpp"

namespace shmcheck {

Topology read_topology() {
  const SharedLibrary hwloc(SHMCHECK_LIBHWLOC);
  constexpr std::string_view cure = "check the node with lstopo";
  hwloc_topology_t raw = nullptr;
  if (SHMCHECK_FUNCTION(hwloc, hwloc_topology_init)(&raw) != 0) throw_errno("start", "hwloc", cure);
  const std::unique_ptr<hwloc_topology, void (*)(hwloc_topology_t)> owner(
      raw, SHMCHECK_FUNCTION(hwloc, hwloc_topology_destroy));
  SHMCHECK_FUNCTION(hwloc, hwloc_topology_set_flags)(raw, HWLOC_TOPOLOGY_FLAG_INCLUDE_DISALLOWED);
  if (SHMCHECK_FUNCTION(hwloc, hwloc_topology_load)(raw) != 0) {
    throw_errno("read", "the topology", cure);
  }

  Topology cores;
  const int depth = SHMCHECK_FUNCTION(hwloc, hwloc_get_type_depth)(raw, HWLOC_OBJ_PU);
  for (const hwloc_obj* thread = SHMCHECK_FUNCTION(hwloc, hwloc_get_obj_by_depth)(raw, depth, 0);
       thread != nullptr; thread = thread->next_cousin) {
    if (thread->parent->type != HWLOC_OBJ_CORE || thread->sibling_rank == 0) cores.emplace_back();
    cores.back().push_back(thread->os_index);
  }
  return cores;
}

}  // namespace shmcheck
