#include "cli/input/fields.hpp"

#include <algorithm>

#include "model/text.hpp"

namespace shmcheck {

Fields::Fields(std::string_view text, bool by_line) {
  if (by_line) {
    for (const auto line : lines(text)) {
      if (const auto [key, value] = key_value(line); value) pairs_.emplace_back(key, *value);
    }
    return;
  }
  // One pass, as a listing of 10,000 nodes has half a million words.
  constexpr std::size_t usual_count = 64;
  const auto is_blank = [](char c) { return static_cast<unsigned char>(c) <= ' '; };
  pairs_.reserve(usual_count);
  for (const char* start = text.begin(); start != text.end();) {
    const char* end = std::find_if(start, text.end(), is_blank);
    const char* sign = std::find(start, end, '=');
    if (sign != end)
      pairs_.emplace_back(std::string_view(start, sign), std::string_view(sign + 1, end));
    start = std::find_if_not(end, text.end(), is_blank);
  }
}

std::string_view Fields::operator[](std::string_view key) const {
  for (const auto& [name, value] : pairs_) {
    if (name.size() != key.size() || !same_word(name, key)) continue;
    return value == "(null)" || value == "NONE" || value == "N/A" ? "" : value;
  }
  return "";
}

std::optional<std::uint32_t> Fields::number(std::string_view key) {
  const auto text = (*this)[key];
  if (text.empty() || same_word(text, "unlimited") || same_word(text, "infinite"))
    return std::nullopt;
  const auto read = conf_number(text);
  if (read && *read <= UINT32_MAX) return static_cast<std::uint32_t>(*read);
  problem_ = fmt::format("{} is {}, and not a whole number", key, quoted_text(text));
  return std::nullopt;
}

}  // namespace shmcheck
