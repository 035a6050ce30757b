// systemd-logind's RemoveIPC, which empties a user's part of /dev/shm when their last login ends.
#pragma once

#include <string>

namespace shmcheck {

/// `root` goes before each of systemd's paths.
bool logind_removes_ipc(const std::string& root = "");

}  // namespace shmcheck
