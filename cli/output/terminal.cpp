#include "cli/output/terminal.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>

#include "node/fault.hpp"

namespace shmcheck {
namespace {

constexpr std::string_view plain = "\033[0m";
constexpr std::array<std::string_view, 3> colours{"\033[32m", "\033[33m", "\033[31m"};

std::size_t shown_width(std::string_view cell) {
  return cell.size() - (cell.ends_with(plain) ? plain.size() + colours[0].size() : 0);
}

}  // namespace

void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw_errno("write", "the output", "check where it goes");
  }
}

void print_line(std::string_view text) { print(std::string(text) + "\n"); }

void complain(const std::string& sentence) {
  std::string shown = sentence;
  std::ranges::replace_if(
      shown, [](unsigned char c) { return c < ' '; }, '?');
  static_cast<void>(std::fprintf(stderr, "shmcheck: %s\n", shown.c_str()));
}

std::string toned(Tone tone, std::string_view text) {
  if (isatty(STDOUT_FILENO) == 0 || std::getenv("NO_COLOR") != nullptr) return std::string(text);
  return fmt::format("{}{}{}", colours.at(static_cast<std::size_t>(tone)), text, plain);
}

void print_table(const std::vector<Row>& rows, std::string_view alignment) {
  std::vector<std::size_t> widths(alignment.size());
  for (const auto& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i)
      widths.at(i) = std::max(widths.at(i), shown_width(row[i]));
  }
  std::string text;
  for (const auto& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string padding(widths[i] - shown_width(row[i]), ' ');
      text += (alignment[i] == 'r' ? padding + row[i] : row[i] + padding) + "  ";
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  print(text);
}

std::string exact_bytes(Bytes size) {
  auto digits = std::to_string(size);
  for (auto end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, 1, ',');
  return digits + " B";
}

std::string bar(Bytes need, Bytes capacity) {
  constexpr Bytes width = 10;
  if (need > capacity) return fmt::format("[{}>", std::string(width, '#'));
  const Bytes filled = std::min(divide_up(need, std::max<Bytes>(capacity / width, 1)), width);
  return fmt::format("[{}{}]", std::string(filled, '#'), std::string(width - filled, '.'));
}

}  // namespace shmcheck
