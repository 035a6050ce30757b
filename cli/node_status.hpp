// Reading this node as it is now, for `node` and `clean`.
#pragma once

#include <optional>

#include "cli/node_reports.hpp"
#include "model/site_policy.hpp"

namespace shmcheck {

struct NodeSite {
  ThisNode node;
  std::optional<SitePolicy> policy;  ///< none where the plugin is not listed, or its line is bad

  /// Also none under the disable file.
  std::optional<SitePolicy> active_policy() const;
};
NodeSite read_node_site(const std::string& node_name);

/// It first gives /dev/shm the size that the node's jobs call for.
NodeStatus read_node_status(const NodeSite& site);

}  // namespace shmcheck
