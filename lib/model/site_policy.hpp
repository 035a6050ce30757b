// The arguments of the plugstack.conf line. A key is a field of SitePolicy and a row of site_keys.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/bytes.hpp"
#include "model/text.hpp"

namespace shmcheck {

enum class Leftovers { trim, remove, keep };

/// A size, or a percentage of the node's RAM.
struct Portion {
  std::uint64_t amount = 0;
  bool is_percent = false;
  Bytes of(Bytes whole) const { return is_percent ? times(whole, amount) / 100 : amount; }
};

struct SitePolicy {
  bool grow = true;
  std::optional<Portion> max{};
  Leftovers leftovers = Leftovers::trim;
  bool private_shm = false;
  bool enforce_all = false;
  std::uint32_t share_percent = 90;
  std::optional<std::string> scratch{};
  bool place = true;
  std::vector<std::string> partitions{};  ///< empty: all
  bool dry_run = false;
  std::uint32_t max_requeues = 3;

  bool covers(std::string_view partition) const;
};

Result<SitePolicy> parse_site_policy(const std::vector<std::string_view>& arguments);

/// scratch= with %j and %u filled in.
std::string expand_scratch(std::string_view pattern, std::string_view job, std::string_view user);

namespace site_value {

/// The place of `text` among `words`.
Result<std::size_t> choice(std::string_view text, std::initializer_list<std::string_view> words);
Result<bool> yes_or_no(std::string_view text);
Result<std::uint32_t> percent(std::string_view text);
Result<Portion> portion(std::string_view text);
Result<std::string> path_pattern(std::string_view text);
Result<std::vector<std::string>> names_or_all(std::string_view text);

}  // namespace site_value

struct SiteKey {
  std::string_view name;
  Result<void> (*read)(SitePolicy& policy, std::string_view text);
};

/// A key whose text `parse` turns into the value of `field`.
template <auto field, auto parse>
constexpr SiteKey site_key(std::string_view name) {
  return {name, [](SitePolicy& policy, std::string_view text) {
            return assign(policy.*field, parse(text));
          }};
}

namespace site_value {

inline Result<Leftovers> leftovers(std::string_view text) {
  return choice(text, {"trim", "remove", "keep"}).map([](std::size_t place) {
    return static_cast<Leftovers>(place);
  });
}
inline Result<std::size_t> enforce(std::string_view text) {
  return choice(text, {"requested", "all"});
}
inline Result<std::uint32_t> requeues(std::string_view text) { return parse_count(text, 0, 100); }

}  // namespace site_value

inline constexpr std::array site_keys{
    site_key<&SitePolicy::grow, site_value::yes_or_no>("grow"),
    site_key<&SitePolicy::max, site_value::portion>("max"),
    site_key<&SitePolicy::leftovers, site_value::leftovers>("leftovers"),
    site_key<&SitePolicy::private_shm, site_value::yes_or_no>("private"),
    site_key<&SitePolicy::enforce_all, site_value::enforce>("enforce"),
    site_key<&SitePolicy::share_percent, site_value::percent>("share"),
    site_key<&SitePolicy::scratch, site_value::path_pattern>("scratch"),
    site_key<&SitePolicy::place, site_value::yes_or_no>("place"),
    site_key<&SitePolicy::partitions, site_value::names_or_all>("partitions"),
    site_key<&SitePolicy::dry_run, site_value::yes_or_no>("dry-run"),
    site_key<&SitePolicy::max_requeues, site_value::requeues>("max-requeues"),
};

}  // namespace shmcheck
