// This machine as slurm.conf describes it, for programs that Slurm does not tell.
#pragma once

#include <optional>
#include <string>

#include "node/slurm_conf.hpp"

namespace shmcheck {

struct ThisNode {
  std::string name;
  bool is_listed = false;
  std::string tmp_fs;  ///< with links resolved
  std::optional<Bytes> tmp_disk;
  std::string cluster;
};

/// An empty `name` is looked up by the host name.
ThisNode describe_this_node(const std::optional<SlurmConf>& conf, const std::string& name = "");

}  // namespace shmcheck
