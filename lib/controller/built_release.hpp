// The release of Slurm's headers. It needs no libslurm, so the command can use it.
#pragma once

#include <slurm/slurm_version.h>

namespace shmcheck {

/// 2205 for Slurm 22.05.
constexpr int built_release() {
  return SLURM_VERSION_MAJOR(SLURM_VERSION_NUMBER) * 100 +
         SLURM_VERSION_MINOR(SLURM_VERSION_NUMBER);
}

}  // namespace shmcheck
