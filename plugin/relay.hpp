// Under `salloc … mpirun`, a node's last lines have no way to the user: mpirun discards its srun's
// standard error, and the job is over before the controller could pass them on. So that srun hands
// its standard error to salloc, which shows the plugin's lines and waits for the last.
#pragma once

namespace shmcheck {

/// Set for a step whose standard error is relayed.
constexpr const char* relayed_variable = "SLURM_SHMCHECK_RELAYED";

/// In salloc.
void open_relay();
void drain_relay();

/// In srun. It does nothing unless salloc has opened one, and this srun starts muted daemons.
void join_relay();

}  // namespace shmcheck
