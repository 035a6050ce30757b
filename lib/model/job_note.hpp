// What the plugin keeps of a job in its AdminComment: "shmcheck: KEY=VALUE ... why=SENTENCE".
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "model/node.hpp"

namespace shmcheck {

enum class Event { ran, killed, rejected, moved, waits };
std::string_view event_name(Event event);

struct JobNote {
  std::optional<Event> event{};
  std::string node{};
  std::optional<Store> store{};
  std::optional<Bytes> used{};
  std::optional<Bytes> peak{};
  std::optional<Bytes> on_disk{};
  std::uint32_t waits = 0;   ///< the restarts that were only for a busy node
  std::string busy_nodes{};  ///< those of its excluded nodes that were only busy
  std::string why{};

  bool operator==(const JobNote&) const = default;
};

/// None where another tool has written the comment, which is then left alone.
std::optional<JobNote> read_job_note(std::string_view comment);
std::string job_note_text(const JobNote& note);

}  // namespace shmcheck
