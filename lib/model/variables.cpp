#include "model/variables.hpp"

#include <algorithm>
#include <array>

#include "model/text.hpp"

namespace shmcheck {
namespace {

/// Lists "NAME:HASH" for each MPI variable that the plugin set. A value that no longer has its
/// hash was changed by the job, and is the user's from then on.
constexpr const char* record_variable = "SHMCHECK_SET";

using Value = std::optional<std::string>;

Value when(bool wanted, std::string value) {
  return wanted ? Value(std::move(value)) : std::nullopt;
}

Value window_path(const StepSettings& step) {
  return when(step.windows_in_directory, step.directory);
}

bool session_place_works(const StepSettings& step, Bytes window_space) {
  constexpr Bytes session_files = 16 * MiB;
  const auto& place = step.session_place;
  return place.kind != FileSystemKind::network &&
         place.free >= std::max(session_files, window_space);
}

/// Open MPI up to 3.1.0 keeps windows in the session directory.
Value orte_session(const StepSettings& step) {
  const bool stays = step.session_is_chosen && session_place_works(step, step.declared_space);
  return when(!stays && !step.directory.empty(), step.directory);
}

Value prte_session(const StepSettings& step) {
  return when(!session_place_works(step, 0) && !step.directory.empty(), step.directory);
}

struct Row {
  const char* name;
  Value (*value)(const StepSettings&);
  std::array<const char*, 3> rivals{};  ///< any of these in the environment keeps the row out
};

// mpirun aborts when a tmpdir_base meets its local or remote twin.
constexpr std::array mpi_variables{
    Row{"OMPI_MCA_osc_sm_backing_directory", window_path},
    Row{"OMPI_MCA_osc_rdma_backing_directory", window_path},
    Row{"OMPI_MCA_osc_ucx_backing_directory", window_path},
    Row{"I_MPI_SHM_FILE_PREFIX_4K",
        [](const StepSettings& s) { return when(s.windows_in_directory, s.directory + "/"); }},
    Row{"OMPI_MCA_orte_tmpdir_base",
        orte_session,
        {"OMPI_MCA_orte_local_tmpdir_base", "OMPI_MCA_orte_remote_tmpdir_base",
         "PRTE_MCA_prte_tmpdir_base"}},
    Row{"PRTE_MCA_prte_tmpdir_base",
        prte_session,
        {"PRTE_MCA_prte_local_tmpdir_base", "PRTE_MCA_prte_remote_tmpdir_base",
         "OMPI_MCA_orte_tmpdir_base"}},
    Row{"OMPI_MCA_mpi_yield_when_idle",
        [](const StepSettings& s) { return when(s.oversubscribed, "1"); }},
    Row{"OMPI_MCA_coll_sync_priority",
        [](const StepSettings& s) { return when(s.option.sync_every > 0, "100"); }},
    Row{"OMPI_MCA_coll_sync_barrier_before",
        [](const StepSettings& s) {
          return when(s.option.sync_every > 0, std::to_string(s.option.sync_every));
        }},
    Row{"OMPI_MCA_coll_ucc_enable",
        [](const StepSettings& s) { return when(s.option.offload, "1"); }},
    Row{"OMPI_MCA_coll_ucc_priority",
        [](const StepSettings& s) { return when(s.option.offload, "100"); }},
    Row{"OMPI_MCA_coll_hcoll_enable",
        [](const StepSettings& s) { return when(s.option.offload, "1"); }},
    Row{"HCOLL_ENABLE_SHARP", [](const StepSettings& s) { return when(s.option.offload, "1"); }},
};

constexpr std::array own_variables{
    Row{"SHMCHECK_STORE", [](const StepSettings& s) { return Value(store_name(s.store)); }},
    Row{"SHMCHECK_DIR",
        [](const StepSettings& s) { return Value(window_path(s).value_or("/dev/shm")); }},
    Row{"SHMCHECK_BYTES", [](const StepSettings& s) { return Value(std::to_string(s.usable)); }},
};

/// FNV-1a, since a later build of the plugin must arrive at the same hash.
std::string record_entry(std::string_view name, std::string_view value) {
  std::uint32_t hash = 2'166'136'261;
  for (const char c : value) hash = (hash ^ static_cast<unsigned char>(c)) * 16'777'619;
  return fmt::format("{}:{:08x}", name, hash);
}

}  // namespace

std::vector<Change> variable_changes(const Environment& environment, const StepSettings* settings) {
  std::vector<Change> changes;
  const auto settle = [&](const char* name, Value wanted) {
    if (environment.find(name) != wanted) changes.push_back({name, std::move(wanted)});
  };
  const auto old_record = environment[record_variable];
  const auto is_users = [&](const char* name) {
    const auto value = name != nullptr ? environment.find(name) : std::nullopt;
    return value && old_record.find(record_entry(name, *value)) == std::string_view::npos;
  };

  std::vector<std::string> record;
  for (const auto& row : mpi_variables) {
    if (is_users(row.name)) continue;
    auto wanted = settings != nullptr ? row.value(*settings) : std::nullopt;
    if (wanted && std::ranges::any_of(row.rivals, is_users)) wanted.reset();
    if (wanted) record.push_back(record_entry(row.name, *wanted));
    settle(row.name, std::move(wanted));
  }
  settle(record_variable, when(!record.empty(), join(record, ",")));
  for (const auto& row : own_variables) {
    settle(row.name, settings != nullptr ? row.value(*settings) : std::nullopt);
  }
  return changes;
}

std::string_view default_session_place(const Environment& environment) {
  for (const char* name : {"TMPDIR", "TEMP", "TMP"}) {
    if (const auto place = environment[name]; !place.empty()) return place;
  }
  return "/tmp";
}

}  // namespace shmcheck
