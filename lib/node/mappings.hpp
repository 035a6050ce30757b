// Files that processes share by mapping them. MPI unlinks its files, so no directory shows them.
#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

#include "model/bytes.hpp"

namespace shmcheck {

struct MappedFile {
  std::string path;
  Bytes extent = 0;    ///< up to the last mapped byte
  std::string handle;  ///< a path under /proc that reaches the file even when it is unlinked
};

/// Each file under one of `directories` that any of `processes` shares, once.
std::vector<MappedFile> shared_files(const std::vector<pid_t>& processes,
                                     const std::vector<std::string>& directories);

std::vector<pid_t> all_processes();
std::vector<pid_t> descendants(pid_t ancestor);

}  // namespace shmcheck
