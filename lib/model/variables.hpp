// The variables that a step gets, and how they meet the user's own.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/environment.hpp"
#include "model/settings.hpp"

namespace shmcheck {

struct Change {
  std::string name;
  std::optional<std::string> value;  ///< none: unset it
};

/// What turns `environment` into the one that the step should have. A value that the plugin did
/// not set itself is never changed. With no settings, it takes back all that the plugin set.
std::vector<Change> variable_changes(const Environment& environment,
                                     const std::optional<Settings>& settings);

/// Whether a variable that is not the plugin's places the session directory.
bool user_places_session(const Environment& environment);

}  // namespace shmcheck
