// Whether Open MPI's session directory moves to the job's directory. Every mpirun needs one, and
// Open MPI up to 3.1.0 keeps its windows there.
#pragma once

#include <optional>
#include <string_view>

#include "model/environment.hpp"
#include "model/settings.hpp"

namespace shmcheck {

/// What a script, a command line or a parameter file says of the session directory.
struct Mentions {
  bool tmpdir = false;     ///< it sets TMPDIR
  bool parameter = false;  ///< it sets an MCA parameter, beside which mpirun refuses the plugin's

  Mentions operator|(const Mentions& other) const {
    return {tmpdir || other.tmpdir, parameter || other.parameter};
  }
};
Mentions find_mentions(std::string_view script);
Mentions find_parameters(std::string_view file);

/// What could undo a move, or be undone by it. It is read only where a move is in view.
struct SessionHazards {
  Mentions mentions{};  ///< in the site's TaskProlog and in parameter files
  bool task_prolog = false;
  bool remove_ipc = false;
};

struct SessionPlace {
  FileSystem usual{};
  bool is_chosen = false;  ///< TMPDIR, TEMP or TMP names a place other than /tmp
  Mentions mentions{};     ///< in the step's variables, script and command line
  SessionHazards hazards{};
};

/// The job, and the store that the directory would move to.
struct SessionTarget {
  std::optional<Bytes> memory;
  std::optional<Bytes> declared_space;
  FileSystem store;  ///< with as much free as the job could use
  bool on_disk = false;
  bool is_nodes_shm = true;
};

/// Where Open MPI puts the directory when no MCA parameter says.
std::string_view usual_session_path(const Environment& environment);

Session place_session(const SessionPlace& place, const SessionTarget& target);

}  // namespace shmcheck
