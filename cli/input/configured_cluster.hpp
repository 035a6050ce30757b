// The cluster as slurm.conf describes it.
#pragma once

#include "model/cluster.hpp"
#include "node/slurm_conf.hpp"

namespace shmcheck {

Result<SlurmCluster> read_cluster(const SlurmConf& conf, int release);

}  // namespace shmcheck
