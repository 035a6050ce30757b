// What every --json form shares. Keys may be added, but none changes its meaning.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>

#include "cli/output/terminal.hpp"

namespace shmcheck {

using Json = nlohmann::ordered_json;

inline void emit(const Json& json) {
  print_line(json.dump(2, ' ', false, Json::error_handler_t::replace));
}

/// null for what is unknown or unlimited.
inline Json known(std::optional<Bytes> size) {
  return size && *size < unlimited ? Json(*size) : Json();
}
inline Json text_or_null(std::string_view text) { return text.empty() ? Json() : Json(text); }

}  // namespace shmcheck
