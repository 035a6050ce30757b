#include "cli/input/text_file.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>

#include "model/text.hpp"
#include "node/files.hpp"

namespace shmcheck {

Result<std::string> read_text_file(const std::string& path, Bytes most) {
  auto text = read_file(path == "-" ? "/dev/stdin" : path, most);
  if (!text && errno == EFBIG) {
    return refuse("{} is larger than {}; check that it is the right file", quoted_text(path),
                  format_size(most));
  }
  if (!text) {
    return refuse("cannot read {}: {}; check the path", quoted_text(path), std::strerror(errno));
  }
  if (text->find('\0') != std::string::npos) {
    return refuse("{} is binary or UTF-16; save it as plain UTF-8 text", quoted_text(path));
  }
  return std::move(*text);
}

std::optional<std::string> odd_character(std::string_view text) {
  struct Kind {
    std::string_view start, name, cure;
  };
  constexpr std::string_view use_space = "type a plain space in its place";
  constexpr auto kinds = std::to_array<Kind>({
      {"\x1b", "a terminal's colour code", "save the file without colours"},
      {"\xC2\xA0", "a no-break space", use_space},
      {"\xA0", "a no-break space", use_space},
      {"\xE2\x80\xAF", "a no-break space", use_space},
      {"\xE2\x80\x8B", "a zero-width space", "type the line again"},
      {"\xEF\xBB\xBF", "a byte-order mark", "type the line again"},
      {"\xE2\x80\x93", "a typographic dash", "type plain hyphens in its place"},
      {"\xE2\x80\x94", "a typographic dash", "type plain hyphens in its place"},
      {"\xE2\x88\x92", "a minus sign", "type a plain hyphen in its place"},
      {"\xE2\x80\x98", "a curly quote", "type plain quotes"},
      {"\xE2\x80\x9C", "a curly quote", "type plain quotes"},
      {"", "a character that is not plain ASCII", "type the line again"},
  });
  const auto* odd =
      std::ranges::find_if(text, [](char c) { return (c < ' ' && c != '\t') || c > '~'; });
  if (odd == text.end()) return std::nullopt;
  const std::string_view rest(odd, text.end());
  const auto* kind =
      std::ranges::find_if(kinds, [&](const Kind& known) { return rest.starts_with(known.start); });
  return fmt::format("{} holds {}; {}", quoted_text(text), kind->name, kind->cure);
}

}  // namespace shmcheck
