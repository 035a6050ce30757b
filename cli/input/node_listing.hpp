// The text of `scontrol show node`, with or without --oneliner.
#pragma once

#include <string_view>

#include "model/cluster.hpp"

namespace shmcheck {

/// Its nodes and their partitions, with Slurm's usual settings.
Result<SlurmCluster> parse_node_listing(std::string_view text, std::string_view source);

}  // namespace shmcheck
