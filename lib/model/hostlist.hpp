// Slurm's host list notation, for the plugin and for a command that runs without libslurm.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/result.hpp"

namespace shmcheck {

constexpr std::size_t most_hosts = 100'000;

/// "n[1-3],gpu7" as names, in order. Refuses more than `most_hosts`.
Result<std::vector<std::string>> expand_hosts(std::string_view list);

/// Where `host` stands in the list. It expands nothing, so a job's size adds no launch time.
std::optional<std::size_t> host_index(std::string_view list, std::string_view host);

/// The shortest usual spelling of a set of names.
std::string fold_hosts(const std::vector<std::string>& names);

}  // namespace shmcheck
