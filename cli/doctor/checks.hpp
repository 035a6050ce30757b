// The checks of `shmcheck doctor`. Each adds its findings, with a fix for all that is not well.
#pragma once

#include <vector>

#include "cli/node_reports.hpp"
#include "node/this_node.hpp"

namespace shmcheck {

using Findings = std::vector<Finding>;

/// Whether the plugin is listed, loadable, built for this Slurm and configured.
void check_plugin(const SlurmConf& conf, Findings& findings);
void check_memory_limits(const SlurmConf& conf, Findings& findings);

/// What only a compute node can tell.
void check_node(const ThisNode& node, Findings& findings);

}  // namespace shmcheck
