#include "model/variables.hpp"

#include <algorithm>
#include <array>

#include "model/mpis.hpp"
#include "model/text.hpp"

namespace shmcheck {
namespace {

/// Lists "NAME:HASH" for each MPI variable that the plugin set. A value that no longer has its
/// hash was changed by the job, and is the user's from then on.
constexpr const char* record_variable = "SHMCHECK_SET";

using Value = std::optional<std::string>;

constexpr std::array own_variables{
    MpiVariable{"SHMCHECK_STORE", [](const Settings& s) { return Value(store_name(s.store)); }},
    MpiVariable{"SHMCHECK_DIR",
                [](const Settings& s) {
                  return Value(s.checked && !s.directory().empty() ? s.directory() : "/dev/shm");
                }},
    MpiVariable{"SHMCHECK_BYTES",
                [](const Settings& s) { return Value(std::to_string(s.usable)); }},
};

/// FNV-1a, since a later build of the plugin must arrive at the same hash.
std::string record_entry(std::string_view name, std::string_view value) {
  std::uint32_t hash = 2'166'136'261;
  for (const char c : value) hash = (hash ^ static_cast<unsigned char>(c)) * 16'777'619;
  return fmt::format("{}:{:08x}", name, hash);
}

bool is_users(const Environment& environment, std::string_view name) {
  const auto value = environment.find(name);
  return value && !contains(environment[record_variable], record_entry(name, *value));
}

}  // namespace

std::vector<Change> variable_changes(const Environment& environment,
                                     const std::optional<Settings>& settings) {
  std::vector<Change> changes;
  const auto settle = [&](const char* name, Value wanted) {
    if (environment.find(name) != wanted) changes.push_back({name, std::move(wanted)});
  };
  std::vector<std::string> record;
  for (const auto& [name, value] : mpi_variables()) {
    if (is_users(environment, name)) continue;
    auto wanted = settings ? value(*settings) : std::nullopt;
    if (wanted) record.push_back(record_entry(name, *wanted));
    settle(name, std::move(wanted));
  }
  settle(record_variable, record.empty() ? Value() : join(record, ","));
  for (const auto& [name, value] : own_variables) {
    settle(name, settings ? value(*settings) : std::nullopt);
  }
  return changes;
}

bool user_places_session(const Environment& environment) {
  return std::ranges::any_of(environment.names_ending(session_parameter),
                             [&](std::string_view name) { return is_users(environment, name); });
}

}  // namespace shmcheck
