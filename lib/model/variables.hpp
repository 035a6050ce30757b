// The variables that a step gets, and how they meet the user's own.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/environment.hpp"
#include "model/plan.hpp"

namespace shmcheck {

/// Everything that the table of variables depends on.
struct StepSettings {
  JobOption option;
  Store store = Store::shm;
  Bytes usable = 0;
  std::string directory;  ///< the job's directory; empty where it has none
  bool windows_in_directory = false;
  FileSystem session_place;        ///< where Open MPI would put its session directory by itself
  bool session_is_chosen = false;  ///< TMPDIR, TEMP or TMP names a place other than /tmp
  Bytes declared_space = 0;
  bool oversubscribed = false;
};

struct Change {
  std::string name;
  std::optional<std::string> value;  ///< none: unset it
};

/// What turns `environment` into the one that the step should have. A value that the plugin did
/// not set itself is never changed. With no settings, it takes back all that the plugin set.
std::vector<Change> variable_changes(const Environment& environment, const StepSettings* settings);

/// Where Open MPI puts its session directory when no MCA variable says.
std::string_view default_session_place(const Environment& environment);

}  // namespace shmcheck
