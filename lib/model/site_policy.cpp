#include "model/site_policy.hpp"

#include <algorithm>

namespace shmcheck {
namespace {

Result<void> read_argument(SitePolicy& policy, std::string_view argument) {
  const auto [name, value] = key_value(argument);
  std::vector<std::string> names;
  for (const auto& key : site_keys) {
    if (same_word(key.name, name)) return key.read(policy, value.value_or(""));
    names.emplace_back(key.name);
  }
  return refuse("write KEY=VALUE without spaces, where KEY is one of {}", join(names, ", "));
}

}  // namespace

namespace site_value {

Result<std::size_t> choice(std::string_view text, std::initializer_list<std::string_view> words) {
  const auto* found = std::ranges::find_if(words, [&](auto word) { return same_word(word, text); });
  if (found != words.end()) return static_cast<std::size_t>(found - words.begin());
  return refuse("write {}", join({words.begin(), words.end()}, " or "));
}

Result<bool> yes_or_no(std::string_view text) {
  return choice(text, {"yes", "no"}).map([](std::size_t place) { return place == 0; });
}

Result<std::uint32_t> percent(std::string_view text) {
  if (text.ends_with('%')) text.remove_suffix(1);
  return parse_count(text, 1, 100);
}

Result<Portion> portion(std::string_view text) {
  if (text.ends_with('%')) {
    return percent(text).map([](std::uint32_t amount) { return Portion{amount, true}; });
  }
  return parse_size(text).and_then([](Bytes size) -> Result<Portion> {
    if (size < MiB) return refuse("write at least 1M, or grow=no in its place");
    return Portion{size, false};
  });
}

Result<std::string> path_pattern(std::string_view text) {
  const auto sample = expand_scratch(text, "1", "user");
  const auto parts = split(sample, "/");
  if (!text.starts_with('/') || std::ranges::find(parts, "..") != parts.end()) {
    return refuse("write a path that starts with / and holds no ..");
  }
  if (sample.find('%') != std::string::npos) {
    return refuse("only %j, the job id, and %u, the user's name, may stand in it");
  }
  return std::string(text);
}

Result<std::vector<std::string>> names_or_all(std::string_view text) {
  const auto names = split(text, ",");
  if (names.empty()) return refuse("name at least one partition");
  if (same_word(text, "all")) return std::vector<std::string>{};
  return std::vector<std::string>(names.begin(), names.end());
}

}  // namespace site_value

bool SitePolicy::covers(std::string_view partition) const {
  return partitions.empty() || std::ranges::find(partitions, partition) != partitions.end();
}

Result<SitePolicy> parse_site_policy(const std::vector<std::string_view>& arguments) {
  SitePolicy policy;
  for (const auto argument : arguments) {
    if (trim(argument).empty()) continue;
    if (const auto read = read_argument(policy, argument); !read) {
      return refuse("bad site key {}: {}", quoted_text(argument), read.error());
    }
  }
  if (policy.private_shm && !policy.grow) {
    return refuse("bad site keys: private=yes needs a mount, which grow=no forbids; drop one");
  }
  return policy;
}

std::string expand_scratch(std::string_view pattern, std::string_view job, std::string_view user) {
  std::string path;
  while (!pattern.empty()) {
    const bool is_job = pattern.starts_with("%j");
    const bool is_field = is_job || pattern.starts_with("%u");
    path += is_field ? (is_job ? job : user) : pattern.substr(0, 1);
    pattern.remove_prefix(is_field ? 2 : 1);
  }
  return path;
}

}  // namespace shmcheck
