// What a cluster's fields mean. slurm.conf and scontrol share the names, and so this one reader.
#pragma once

#include "cli/input/fields.hpp"
#include "model/cluster.hpp"

namespace shmcheck {

/// With Slurm's defaults for what is left out. The name may be a host list.
Result<SlurmNode> read_node(Fields fields);

/// A cluster that has no nodes or partitions yet.
Result<SlurmCluster> read_settings(Fields fields, Source source, int release);

Result<Partition> read_partition(Fields fields, const Scheduling& of_cluster);

}  // namespace shmcheck
