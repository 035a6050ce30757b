// What is left in /dev/shm, in words.
#pragma once

#include <string>
#include <vector>

#include "model/leftovers.hpp"

namespace shmcheck {

/// "90 s", "5 min", "3 h", "2 d"
std::string age_text(std::chrono::seconds age);

/// "'/dev/shm/cache' (uid 1000, 300 MiB)"
std::string entry_text(const Entry& entry);

/// Lines for slurmd's log: the largest entries by name, and the rest in one.
std::vector<std::string> removal_lines(std::vector<Entry> entries, bool removed);

/// For the user whose job is about to end.
std::string removal_warning(const std::vector<Entry>& entries, const TrimRule& rule);

}  // namespace shmcheck
