// The arguments of the plugstack.conf line.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "model/result.hpp"

namespace shmcheck {

struct SitePolicy {
  bool grow = true;
  bool private_shm = false;
  bool enforce_all = false;
  std::uint32_t share_percent = 90;
  std::vector<std::string> partitions;  ///< empty: all
  bool dry_run = false;
  std::uint32_t max_requeues = 3;

  bool covers(std::string_view partition) const;
};

Result<SitePolicy> parse_site_policy(const std::vector<std::string_view>& arguments);

}  // namespace shmcheck
