#include "node/topology.hpp"

#include <cstdlib>

#include "tests/unit/support.hpp"

namespace shmcheck {

TEST(Topology, GroupsThreadsByCore) {
  setenv("HWLOC_SYNTHETIC", "package:2 core:96 pu:2", 1);
  const auto cores = read_topology();
  unsetenv("HWLOC_SYNTHETIC");
  EXPECT_EQ(cores.size(), 192U);
  EXPECT_THAT(cores.back(), ElementsAre(382, 383));
}

}  // namespace shmcheck
