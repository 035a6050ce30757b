// Under `salloc … mpirun`, a node's last lines have no way to the user: mpirun discards its srun's
// standard error, and the job is over before the controller could pass them on. So that srun hands
// its standard error to salloc, which shows the plugin's lines and waits for the last.
#pragma once

#include <string_view>

namespace shmcheck {

/// Set for a step whose standard error is relayed.
constexpr const char* relayed_variable = "SLURM_SHMCHECK_RELAYED";

/// Starts a line that is shown only if salloc's command died of SIGBUS.
constexpr std::string_view bus_error_mark = "if-sigbus: ";

/// In salloc. At its exit it waits for the last lines, if they were asked for or its command
/// failed.
void open_relay(bool is_verbose);

/// In srun. It does nothing unless salloc has opened one, and this srun starts muted daemons.
void join_relay();

}  // namespace shmcheck
