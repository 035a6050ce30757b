// A file that the user names on the command line.
#pragma once

#include <optional>
#include <string>

#include "model/bytes.hpp"

namespace shmcheck {

/// "-" is standard input.
Result<std::string> read_text_file(const std::string& path, Bytes most);

/// A sentence on the first character that is not plain ASCII, as pasted text often has.
std::optional<std::string> odd_character(std::string_view text);

}  // namespace shmcheck
