// Planning the step against the node as it is now, and carrying the plan out.
#pragma once

#include <string>

#include "plugin/launch.hpp"
#include "store/disk_store.hpp"

namespace shmcheck {

/// A failure of the plugin leaves the step unaided.
Outcome judge(const Spank& spank);

/// Where the job's windows would go on disk.
Disk open_disk();
std::optional<Bytes> read_tmp_disk();

std::string unaided_text(const StepId& step, std::string_view why);

}  // namespace shmcheck
