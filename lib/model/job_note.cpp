#include "model/job_note.hpp"

#include <algorithm>
#include <array>

#include "model/text.hpp"

namespace shmcheck {
namespace {

constexpr std::string_view mark = "shmcheck:";
constexpr std::string_view why_key = " why=";
constexpr std::array<std::string_view, 5> event_names{"ran", "killed", "rejected", "moved",
                                                      "waits"};

/// False for a word that no release of the plugin would have written.
bool read_field(JobNote& note, std::string_view word) {
  const auto [key, given] = key_value(word);
  const auto value = given.value_or("");
  if (const auto* name = std::ranges::find(event_names, value);
      key == "event" && name != event_names.end()) {
    note.event = static_cast<Event>(name - event_names.begin());
  }
  if (key == "node") note.node = value;
  if (key == "store") note.store = store_named(value);
  if (key == "used") note.used = to_number(value);
  if (key == "peak") note.peak = to_number(value);
  if (key == "on-disk") note.on_disk = to_number(value);
  if (key == "waits") note.waits = parse_count(value, 0, UINT32_MAX).value_or(0);
  if (key == "busy") note.busy_nodes = value;
  return given.has_value();
}

}  // namespace

std::string_view event_name(Event event) { return event_names.at(static_cast<std::size_t>(event)); }

std::optional<JobNote> read_job_note(std::string_view comment) {
  JobNote note;
  if (trim(comment).empty()) return note;
  if (!comment.starts_with(mark)) return std::nullopt;
  comment.remove_prefix(mark.size());
  if (const auto why = comment.find(why_key); why != std::string_view::npos) {
    note.why = comment.substr(why + why_key.size());
    comment = comment.substr(0, why);
  }
  for (const auto word : words(comment)) {
    if (!read_field(note, word)) return std::nullopt;
  }
  return note;
}

std::string job_note_text(const JobNote& note) {
  constexpr std::size_t longest_reason = 700;
  std::string text(mark);
  const auto add = [&](std::string_view key, const auto& value) {
    text += fmt::format(" {}={}", key, value);
  };
  if (note.event) add("event", event_name(*note.event));
  if (!note.node.empty()) add("node", note.node);
  if (note.store) add("store", store_name(*note.store));
  if (note.used) add("used", *note.used);
  if (note.peak) add("peak", *note.peak);
  if (note.on_disk) add("on-disk", *note.on_disk);
  if (note.waits > 0) add("waits", note.waits);
  if (!note.busy_nodes.empty()) add("busy", note.busy_nodes);
  if (!note.why.empty()) add("why", printable(note.why.substr(0, longest_reason)));
  std::ranges::replace(text, '|', '/');  // sacct's separator
  return text;
}

}  // namespace shmcheck
