#include "model/mpis.hpp"

#include <algorithm>
#include <array>

#include "model/text.hpp"

namespace shmcheck {
namespace {

using Value = std::optional<std::string>;

Value when(bool wanted, std::string value) {
  return wanted && !value.empty() ? Value(std::move(value)) : std::nullopt;
}

/// A path is a risk, as a container or a script can take it away. In memory none is needed.
Value window_path(const Settings& step) {
  return when(step.store == Store::disk, step.directory());
}

Value offload(const Settings& step) { return when(step.offload, "1"); }

constexpr std::array variables{
    MpiVariable{"OMPI_MCA_osc_sm_backing_directory", window_path},
    MpiVariable{"OMPI_MCA_osc_rdma_backing_directory", window_path},
    MpiVariable{"OMPI_MCA_osc_ucx_backing_directory", window_path},
    MpiVariable{"I_MPI_SHM_FILE_PREFIX_4K",
                [](const Settings& s) { return window_path(s) ? *window_path(s) + "/" : Value(); }},
    MpiVariable{"OMPI_MCA_orte_tmpdir_base",
                [](const Settings& s) { return when(s.session != Session::stays, s.directory()); }},
    MpiVariable{"PRTE_MCA_prte_tmpdir_base",
                [](const Settings& s) { return when(s.session == Session::moves, s.directory()); }},
    MpiVariable{"OMPI_MCA_mpi_yield_when_idle",
                [](const Settings& s) { return when(s.oversubscribed, "1"); }},
    MpiVariable{"OMPI_MCA_coll_sync_priority",
                [](const Settings& s) { return when(s.sync_every.has_value(), "100"); }},
    MpiVariable{
        "OMPI_MCA_coll_sync_barrier_before",
        [](const Settings& s) { return s.sync_every ? std::to_string(*s.sync_every) : Value(); }},
    MpiVariable{"OMPI_MCA_coll_ucc_enable", offload},
    MpiVariable{"OMPI_MCA_coll_ucc_priority",
                [](const Settings& s) { return when(s.offload, "100"); }},
    MpiVariable{"OMPI_MCA_coll_hcoll_enable", offload},
    MpiVariable{"HCOLL_ENABLE_SHARP", offload},
};

/// In the order of Library. The bound adds UCX's segment.
constexpr std::array libraries{LibraryTraits{20 * MiB, false}, LibraryTraits{4 * MiB, false},
                               LibraryTraits{16 * MiB, true}};

constexpr std::array<std::string_view, 3> files{"~/.openmpi/mca-params.conf",
                                                "~/.prte/mca-params.conf",
                                                "/etc/openmpi/openmpi-mca-params.conf"};

constexpr std::array<std::string_view, 2> muted_daemons{"orted", "prted"};

/// How a file's own name starts. A host name may follow, so nothing later in it counts.
constexpr std::array<std::pair<std::string_view, Segment>, 12> segments{{
    {"osc_", Segment::movable_window},
    {"shared_window_", Segment::movable_window},
    {"Intel_MPI_", Segment::movable_pool},
    {"vader_segment", Segment::transport},
    {"sm_segment", Segment::transport},
    {"ucx_shm", Segment::transport},
    {"psm_shm", Segment::transport},
    {"psm2_shm", Segment::transport},
    {"psm3_shm", Segment::transport},
    {"shared_mem_cuda", Segment::transport},
    {"hwloc.sm", Segment::transport},
    {"pmix-gds-shmem", Segment::transport},
}};

std::string_view last_name(std::string_view path) { return path.substr(path.rfind('/') + 1); }

}  // namespace

const LibraryTraits& traits_of(Library library) {
  return libraries.at(static_cast<std::size_t>(library));
}

Result<NamedLibrary> parse_library(std::string_view text) {
  auto name = lower(text);
  const auto version_at = std::min(name.find_first_of("0123456789"), name.size());
  const auto version = std::string(trim(name.substr(version_at)));
  name.resize(version_at);
  std::erase_if(name, [](char c) { return c < 'a' || c > 'z'; });
  if (name.ends_with('v')) name.pop_back();
  const auto major = to_number(key_value(version, '.').key).value_or(0);
  if ((name == "openmpi" || name == "ompi") && major >= 3) {
    return NamedLibrary{major >= 5 ? Library::openmpi_5 : Library::openmpi_3_4,
                        fmt::format("openmpi-{}", major)};
  }
  if (name == "mpich") return NamedLibrary{Library::any, "mpich"};
  if (name == "intelmpi" || name == "impi") return NamedLibrary{Library::any, "intel-mpi"};
  if (text.empty() || name == "any") return NamedLibrary{};
  return refuse(
      "--library: {} is unknown; write openmpi-VERSION (3.0 or later), mpich, intel-mpi or any",
      quoted_text(text));
}

std::span<const MpiVariable> mpi_variables() { return variables; }

std::span<const std::string_view> parameter_files() { return files; }

bool is_muted_daemon(std::string_view program) {
  return std::ranges::find(muted_daemons, last_name(program)) != muted_daemons.end();
}

Segment segment_at(std::string_view path) {
  const auto name = last_name(path);
  for (const auto& [start, segment] : segments) {
    if (name.starts_with(start)) return segment;
  }
  return contains(path, "/pmix_dstor_") ? Segment::transport : Segment::other;
}

}  // namespace shmcheck
