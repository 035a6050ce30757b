#include "model/hostlist.hpp"

#include <map>
#include <set>
#include <span>

#include "model/bytes.hpp"
#include "model/text.hpp"

namespace shmcheck {
namespace {

constexpr std::size_t longest_name = 255;
constexpr std::size_t most_digits = 18;
constexpr std::string_view digits = "0123456789";

using Names = std::vector<std::string>;

struct Range {
  std::uint64_t first, count;
  std::size_t width;
};

/// Fixed text, then the ranges of the bracket that follows it, if any.
struct Segment {
  std::string_view text;
  std::vector<Range> ranges;
  std::uint64_t count = 1;
};

/// What stands between two commas: "rack[1-2]n[01-16]".
struct Pattern {
  std::vector<Segment> segments;
  std::uint64_t count = 1;
};

bool is_separator(char c) { return c == ',' || c == ' ' || c == '\t'; }

std::string padded(std::uint64_t number, std::size_t width) {
  return fmt::format("{:0{}}", number, width);
}

bool read_ranges(Segment& segment, std::string_view text) {
  segment.count = 0;
  for (const auto range : split(text, ",")) {
    const auto [first_text, last_text] = key_value(range, '-');
    const auto first = to_number(first_text);
    const auto last = to_number(last_text.value_or(first_text));
    if (!first || !last || *last < *first || *last - *first >= most_hosts ||
        first_text.size() > most_digits) {
      return false;
    }
    segment.ranges.push_back({*first, *last - *first + 1, first_text.size()});
    segment.count += segment.ranges.back().count;
  }
  return segment.count > 0;
}

std::optional<std::vector<Pattern>> read_patterns(std::string_view rest) {
  std::vector<Pattern> patterns;
  for (std::uint64_t hosts = 0; !rest.empty();) {
    Pattern pattern;
    for (std::size_t length = 0; !rest.empty() && !is_separator(rest.front());) {
      auto& segment = pattern.segments.emplace_back();
      segment.text = rest.substr(0, rest.find_first_of("[, \t"));
      rest.remove_prefix(segment.text.size());
      if (rest.starts_with('[')) {
        const auto close = rest.find(']');
        if (close == std::string_view::npos || !read_ranges(segment, rest.substr(1, close - 1))) {
          return std::nullopt;
        }
        rest.remove_prefix(close + 1);
      }
      pattern.count = times(pattern.count, segment.count);
      if ((length += segment.text.size() + 1) > longest_name) return std::nullopt;
    }
    if (!rest.empty()) rest.remove_prefix(1);
    if (pattern.segments.empty()) continue;
    if ((hosts += pattern.count) > most_hosts) return std::nullopt;
    patterns.push_back(std::move(pattern));
  }
  return patterns;
}

Names expand_pattern(const Pattern& pattern) {
  Names names{""};
  for (const auto& segment : pattern.segments) {
    Names longer;
    for (auto& name : names) {
      name += segment.text;
      if (segment.ranges.empty()) longer.push_back(name);
      for (const auto& range : segment.ranges) {
        for (std::uint64_t step = 0; step < range.count; ++step) {
          longer.push_back(name + padded(range.first + step, range.width));
        }
      }
    }
    names = std::move(longer);
  }
  return names;
}

std::optional<std::size_t> index_in_segment(const Segment& segment, std::string_view number_text) {
  const auto number = to_number(number_text);
  std::size_t before = 0;
  for (const auto& range : segment.ranges) {
    if (number && *number >= range.first && *number - range.first < range.count &&
        padded(*number, range.width) == number_text) {
      return before + *number - range.first;
    }
    before += range.count;
  }
  return std::nullopt;
}

/// Brackets may follow each other, as in "r[1-2][01-04]", so each split of the digits is tried.
std::optional<std::size_t> index_in_segments(std::span<const Segment> segments,
                                             std::string_view host, std::size_t before) {
  if (segments.empty()) return host.empty() ? std::optional(before) : std::nullopt;
  const Segment& segment = segments.front();
  if (!host.starts_with(segment.text)) return std::nullopt;
  host.remove_prefix(segment.text.size());
  if (segment.ranges.empty()) return index_in_segments(segments.subspan(1), host, before);
  for (auto width = std::min(host.find_first_not_of(digits), host.size()); width > 0; --width) {
    const auto within = index_in_segment(segment, host.substr(0, width));
    if (!within) continue;
    const auto index = index_in_segments(segments.subspan(1), host.substr(width),
                                         before * segment.count + *within);
    if (index) return index;
  }
  return std::nullopt;
}

/// A name's trailing digits, ordered so that n9 precedes n10 and n09 stays apart from n9.
using Suffix = std::pair<std::size_t, std::uint64_t>;

std::string fold_suffixes(const std::set<Suffix>& suffixes) {
  Names ranges;
  for (auto it = suffixes.begin(); it != suffixes.end();) {
    const auto [width, first] = *it;
    auto last = first;
    while (++it != suffixes.end() && padded(it->second, it->first) == padded(last + 1, width)) {
      ++last;
    }
    ranges.push_back(padded(first, width) + (last == first ? "" : "-" + padded(last, width)));
  }
  return suffixes.size() == 1 ? ranges.front() : "[" + join(ranges, ",") + "]";
}

}  // namespace

Result<Names> expand_hosts(std::string_view list) {
  const auto patterns = read_patterns(trim(list));
  if (!patterns) {
    return refuse("{} is not a list of at most {} hosts; write it like n[1-3],gpu7",
                  quoted_text(list), most_hosts);
  }
  Names hosts;
  for (const auto& pattern : *patterns) {
    for (auto& name : expand_pattern(pattern)) hosts.push_back(std::move(name));
  }
  return hosts;
}

std::optional<std::size_t> host_index(std::string_view list, std::string_view host) {
  std::size_t before = 0;
  for (const auto& pattern : read_patterns(trim(list)).value_or(std::vector<Pattern>{})) {
    if (const auto index = index_in_segments(pattern.segments, host, 0)) return before + *index;
    before += pattern.count;
  }
  return std::nullopt;
}

std::string fold_hosts(const Names& names) {
  std::set<std::string> unnumbered;
  std::map<std::string, std::set<Suffix>> numbered;
  for (const auto& name : names) {
    const auto stem = name.find_last_not_of(digits) + 1;
    const auto width = name.size() - stem;
    if (width == 0 || width > most_digits) {
      unnumbered.insert(name);
    } else {
      numbered[name.substr(0, stem)].emplace(width, to_number(name.substr(stem)).value_or(0));
    }
  }
  Names folded(unnumbered.begin(), unnumbered.end());
  for (const auto& [stem, suffixes] : numbered) folded.push_back(stem + fold_suffixes(suffixes));
  return join(folded, ",");
}

}  // namespace shmcheck
