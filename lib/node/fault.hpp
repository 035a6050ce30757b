// A failure of the node or of the plugin, as opposed to bad input or a job that does not fit.
#pragma once

#include <fmt/core.h>

#include <cerrno>
#include <cstring>
#include <stdexcept>
#include <string_view>

namespace shmcheck {

/// Caught at the plugin's C edge and in the command's main().
struct Fault : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Throws "cannot ACTION OBJECT: errno's text; CURE".
[[noreturn]] inline void throw_errno(std::string_view action, std::string_view object,
                                     std::string_view cure) {
  throw Fault(fmt::format("cannot {} {}: {}; {}", action, object, std::strerror(errno), cure));
}

}  // namespace shmcheck
