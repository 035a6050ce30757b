// Bad input is a value: a sentence that names the cause and the cure.
#pragma once

#include <fmt/core.h>

#include <string>
#include <tl/expected.hpp>

namespace shmcheck {

template <class T>
using Result = tl::expected<T, std::string>;

template <class... Args>
tl::unexpected<std::string> refuse(fmt::format_string<Args...> sentence, Args&&... args) {
  return tl::unexpected(fmt::format(sentence, std::forward<Args>(args)...));
}

/// Stores a parsed value, or passes its refusal on.
template <class Target, class T>
Result<void> assign(Target& target, const Result<T>& parsed) {
  if (!parsed) return tl::unexpected(parsed.error());
  target = *parsed;
  return {};
}

}  // namespace shmcheck
