#include "model/text.hpp"

#include <algorithm>
#include <charconv>

namespace shmcheck {
namespace {

constexpr std::string_view blanks = " \t\r\n";

char lower_letter(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

}  // namespace

std::string_view trim(std::string_view text) {
  const auto first = text.find_first_not_of(blanks);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::string lower(std::string_view text) {
  std::string lowered(text);
  std::ranges::transform(lowered, lowered.begin(), lower_letter);
  return lowered;
}

bool same_word(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, {}, lower_letter, lower_letter);
}

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> pieces;
  for (const char* start = text.begin(); start != text.end();) {
    const char* end = std::find_first_of(start, text.end(), separators.begin(), separators.end());
    if (const auto piece = trim({start, end}); !piece.empty()) pieces.push_back(piece);
    start = end == text.end() ? end : end + 1;
  }
  return pieces;
}

std::vector<std::string_view> words(std::string_view text) { return split(text, blanks); }

std::vector<std::string_view> lines(std::string_view text) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  constexpr std::string_view line_ends = "\r\n";
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  std::vector<std::string_view> found;
  while (!text.empty()) {
    const char* end =
        std::find_first_of(text.begin(), text.end(), line_ends.begin(), line_ends.end());
    found.emplace_back(text.begin(), end);
    text = {end, text.end()};
    if (text.starts_with('\r')) text.remove_prefix(1);
    if (text.starts_with('\n')) text.remove_prefix(1);
  }
  return found;
}

KeyValue key_value(std::string_view item, char separator) {
  const auto at = item.find(separator);
  if (at == std::string_view::npos) return {trim(item), std::nullopt};
  return {trim(item.substr(0, at)), trim(item.substr(at + 1))};
}

std::optional<std::uint64_t> to_number(std::string_view digits, int base) {
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number, base);
  if (error != std::errc{} || end != digits.end()) return std::nullopt;
  return number;
}

Result<std::uint32_t> parse_count(std::string_view text, std::uint32_t least, std::uint32_t most) {
  const auto number = to_number(trim(text));
  if (!number || *number < least || *number > most) {
    return refuse("{} is not a whole number from {} to {}", quoted_text(text), least, most);
  }
  return static_cast<std::uint32_t>(*number);
}

std::string printable(std::string_view text) {
  std::string shown(text);
  std::ranges::replace_if(
      shown, [](char c) { return c < ' ' || c > '~'; }, '?');
  return shown;
}

std::string quoted_text(std::string_view text) {
  constexpr std::size_t longest = 80;
  return fmt::format("'{}{}'", printable(text.substr(0, longest)),
                     text.size() > longest ? "..." : "");
}

std::string join(const std::vector<std::string>& pieces, std::string_view separator) {
  std::string joined;
  for (const auto& piece : pieces) {
    if (&piece != pieces.data()) joined += separator;
    joined += piece;
  }
  return joined;
}

std::string counted(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace shmcheck
