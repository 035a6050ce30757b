// A file that the user names on the command line.
#pragma once

#include <string>

#include "model/bytes.hpp"

namespace shmcheck {

/// "-" is standard input.
Result<std::string> read_text_file(const std::string& path, Bytes most);

}  // namespace shmcheck
