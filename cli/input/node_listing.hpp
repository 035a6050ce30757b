// The text of `scontrol show node`, with or without --oneliner.
#pragma once

#include <string_view>
#include <vector>

#include "model/cluster_node.hpp"

namespace shmcheck {

Result<std::vector<ClusterNode>> parse_node_listing(std::string_view text, std::string_view source);

}  // namespace shmcheck
