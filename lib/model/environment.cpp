#include "model/environment.hpp"

#include <cstring>

namespace shmcheck {

std::optional<std::string_view> Environment::find(std::string_view name) const {
  for (const auto* entry = entries_; entry != nullptr && *entry != nullptr; ++entry) {
    if (std::strncmp(*entry, name.data(), name.size()) == 0 && (*entry)[name.size()] == '=') {
      return *entry + name.size() + 1;
    }
  }
  return std::nullopt;
}

std::vector<std::string_view> Environment::names_ending(std::string_view suffix) const {
  std::vector<std::string_view> names;
  for (const auto* entry = entries_; entry != nullptr && *entry != nullptr; ++entry) {
    const std::string_view name(*entry, std::strcspn(*entry, "="));
    if (name.ends_with(suffix)) names.push_back(name);
  }
  return names;
}

}  // namespace shmcheck
