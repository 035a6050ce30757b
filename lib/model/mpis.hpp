// All that differs between MPIs. The tables are in mpis.cpp.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "model/settings.hpp"

namespace shmcheck {

enum class Library {
  any,  ///< an upper bound over every supported MPI, rank split and contiguity
  openmpi_3_4,
  openmpi_5,
};

struct LibraryTraits {
  Bytes transport_per_rank;
  bool pads_bookkeeping;  ///< to whole pages, in place of one spare page and a header
};
const LibraryTraits& traits_of(Library library);

struct NamedLibrary {
  Library library = Library::any;
  std::string name = "any";
};

/// "Open MPI v4.1.4", "mpich". Empty text is any.
Result<NamedLibrary> parse_library(std::string_view text);

/// What mpirun's PMIx store takes in the session directory: 8,244 KiB in 13 files on Open MPI 4.1.
constexpr Bytes session_bytes = 9 * MiB;
constexpr std::uint64_t session_inodes = 32;

struct MpiVariable {
  const char* name;
  std::optional<std::string> (*value)(const Settings&);
};
std::span<const MpiVariable> mpi_variables();

/// How the name of every variable and parameter that places a session directory ends.
constexpr std::string_view session_parameter = "tmpdir_base";

/// Where such a parameter may be set for every job. "~" is the user's home.
std::span<const std::string_view> parameter_files();

/// mpirun starts these through srun, and discards their standard error.
bool is_muted_daemon(std::string_view program);

enum class Segment {
  transport,  ///< for messages or start-up, which a declared size does not include
  movable_window,
  movable_pool,  ///< windows or a far larger, thinly used pool, so only what is written counts
  other,
};
Segment segment_at(std::string_view path);

}  // namespace shmcheck
