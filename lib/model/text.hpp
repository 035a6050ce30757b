// Reading text as people type it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/result.hpp"

namespace shmcheck {

std::string_view trim(std::string_view text);
std::string lower(std::string_view text);
bool same_word(std::string_view a, std::string_view b);
inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

/// The trimmed, non-empty pieces between any of `separators`.
std::vector<std::string_view> split(std::string_view text, std::string_view separators);
std::vector<std::string_view> words(std::string_view text);

/// Every line, empty ones too, without line ends or a byte-order mark.
std::vector<std::string_view> lines(std::string_view text);

struct KeyValue {
  std::string_view key;
  std::optional<std::string_view> value;
};
KeyValue key_value(std::string_view item, char separator = '=');

std::optional<std::uint64_t> to_number(std::string_view digits, int base = 10);
Result<std::uint32_t> parse_count(std::string_view text, std::uint32_t least, std::uint32_t most);

/// With a question mark for each character that a log or a terminal could take for a command.
std::string printable(std::string_view text);

/// A user's text made safe for a log or a terminal: in quotes, short, printable.
std::string quoted_text(std::string_view text);

std::string join(const std::vector<std::string>& pieces, std::string_view separator);

/// "1 rank", "2 ranks".
std::string counted(std::uint64_t count, std::string_view noun);

}  // namespace shmcheck
