// What slurm.conf and plugstack.conf say of the cluster.
#pragma once

#include <string>
#include <vector>

#include "model/booking.hpp"
#include "model/site_policy.hpp"
#include "node/slurm_conf.hpp"

namespace shmcheck {

struct PlugstackLine {
  std::string file;
  bool required = false;
  std::string plugin;
  std::vector<std::string> arguments;

  Result<SitePolicy> policy() const {
    return parse_site_policy({arguments.begin(), arguments.end()});
  }
};

std::string plugstack_path(const SlurmConf& conf);

/// The lines that load shmcheck, through any includes.
std::vector<PlugstackLine> find_site_lines(const SlurmConf& conf);

/// An empty `partition` is the default one.
Scheduling read_scheduling(const SlurmConf& conf, std::string_view partition);

}  // namespace shmcheck
