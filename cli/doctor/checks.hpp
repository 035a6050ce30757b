// The checks of `shmcheck doctor`. Each adds its findings, with a fix for all that is not well.
#pragma once

#include <vector>

#include "cli/node_reports.hpp"
#include "model/site_policy.hpp"
#include "node/this_node.hpp"

namespace shmcheck {

using Findings = std::vector<Finding>;

/// Whether the plugin is listed, loadable, built for this Slurm and configured.
void check_plugin(const SlurmConf& conf, Findings& findings);
void check_memory_limits(const SlurmConf& conf, Findings& findings);
void check_prolog_flags(const SlurmConf& conf, Findings& findings);

/// What only a compute node can tell.
void check_node(const ThisNode& node, const SitePolicy& policy, Findings& findings);

/// It adds only what is not well.
void check_shared_memory(const SitePolicy& policy, Findings& findings);

}  // namespace shmcheck
