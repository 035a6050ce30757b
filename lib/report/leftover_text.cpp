#include "report/leftover_text.hpp"

#include <algorithm>

#include "model/text.hpp"

namespace shmcheck {

std::string age_text(std::chrono::seconds age) {
  const auto seconds = std::max<std::int64_t>(age.count(), 0);
  if (seconds < 120) return fmt::format("{} s", seconds);
  if (seconds < 7200) return fmt::format("{} min", seconds / 60);
  if (seconds < 172'800) return fmt::format("{} h", seconds / 3600);
  return fmt::format("{} d", seconds / 86'400);
}

std::string entry_text(const Entry& entry) {
  return fmt::format("{} (uid {}, {})", quoted_text(entry.path), entry.owners.at(0),
                     format_size(entry.size()));
}

std::vector<std::string> removal_lines(std::vector<Entry> entries, bool removed) {
  constexpr std::size_t most_named = 50;
  const std::string_view verb = removed ? "removed" : "dry-run: would remove";
  std::ranges::stable_sort(entries, std::greater(), &Entry::size);
  const std::size_t named = std::min(entries.size(), most_named);
  std::vector<std::string> lines;
  for (std::size_t i = 0; i < named; ++i) {
    lines.push_back(fmt::format("{} leftover {}", verb, entry_text(entries[i])));
  }
  entries.erase(entries.begin(), entries.begin() + static_cast<std::ptrdiff_t>(named));
  if (!entries.empty()) {
    lines.push_back(fmt::format("{} {} smaller leftovers of {} in all", verb, entries.size(),
                                format_size(total_size(entries))));
  }
  return lines;
}

std::string removal_warning(const std::vector<Entry>& entries, const TrimRule& rule) {
  const Entry& largest = *std::ranges::max_element(entries, {}, &Entry::size);
  return fmt::format(
      "{} that the job leaves in /dev/shm will be removed at its end, as {}: {}{}. Copy what you "
      "need elsewhere before a job ends",
      format_size(total_size(entries)),
      rule.emptied_user
          ? "this site keeps nothing there"
          : fmt::format("only {} may stay there between jobs", format_size(rule.site_size)),
      quoted_text(largest.path),
      entries.size() > 1 ? fmt::format(" and {} more", entries.size() - 1) : "");
}

}  // namespace shmcheck
