// A read-only view of a job's or a process's variables.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

namespace shmcheck {

class Environment {
 public:
  explicit Environment(const char* const* entries) : entries_(entries) {}

  std::optional<std::string_view> find(std::string_view name) const;

  /// Empty when unset.
  std::string_view operator[](std::string_view name) const { return find(name).value_or(""); }

  /// The names of the variables that end in `suffix`.
  std::vector<std::string_view> names_ending(std::string_view suffix) const;

 private:
  const char* const* entries_;
};

}  // namespace shmcheck
