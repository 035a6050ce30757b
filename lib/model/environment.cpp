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

}  // namespace shmcheck
