#include "model/site_policy.hpp"

#include <algorithm>

#include "model/text.hpp"

namespace shmcheck {
namespace {

Result<bool> parse_either(std::string_view text, std::string_view yes, std::string_view no) {
  if (same_word(text, yes)) return true;
  if (same_word(text, no)) return false;
  return refuse("write {} or {}", yes, no);
}

Result<void> read_argument(SitePolicy& policy, std::string_view argument) {
  const auto [typed_key, given] = key_value(argument);
  const auto key = lower(typed_key);
  auto value = given.value_or("");
  if (key == "grow") return assign(policy.grow, parse_either(value, "yes", "no"));
  if (key == "private") return assign(policy.private_shm, parse_either(value, "yes", "no"));
  if (key == "dry-run") return assign(policy.dry_run, parse_either(value, "yes", "no"));
  if (key == "enforce") return assign(policy.enforce_all, parse_either(value, "all", "requested"));
  if (key == "max-requeues") return assign(policy.max_requeues, parse_count(value, 0, 100));
  if (key == "share") {
    if (value.ends_with('%')) value.remove_suffix(1);
    return assign(policy.share_percent, parse_count(value, 1, 100));
  }
  if (key == "partitions") {
    const auto names = split(value, ",");
    if (names.empty()) return refuse("name at least one partition");
    policy.partitions.assign(names.begin(), names.end());
    if (same_word(value, "all")) policy.partitions.clear();
    return {};
  }
  return refuse(
      "write KEY=VALUE without spaces, where KEY is grow, private, enforce, share, partitions, "
      "dry-run or max-requeues");
}

}  // namespace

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

}  // namespace shmcheck
