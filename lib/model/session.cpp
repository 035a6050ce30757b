#include "model/session.hpp"

#include <algorithm>

#include "model/mpis.hpp"
#include "model/text.hpp"

namespace shmcheck {
namespace {

bool can_hold_a_session(const FileSystem& place) {
  return place.kind != FileSystemKind::missing && place.writable && place.free >= session_bytes &&
         place.free_inodes >= session_inodes;
}

}  // namespace

Mentions find_mentions(std::string_view script) {
  Mentions found;
  if (!contains(script, "TMPDIR") && !contains(script, session_parameter)) return found;
  for (const auto line : lines(script)) {
    if (trim(line).starts_with('#')) continue;
    for (const auto command : split(line, ";&|(")) {
      found.tmpdir |= command.starts_with("TMPDIR=") || contains(command, "export TMPDIR") ||
                      contains(command, "env TMPDIR");
    }
    // The script's own orte_tmpdir_base simply replaces the plugin's, but its twins do not.
    found.parameter |= contains(line, "local_tmpdir_base") || contains(line, "remote_tmpdir_base");
  }
  return found;
}

Mentions find_parameters(std::string_view file) {
  return {.parameter = std::ranges::any_of(lines(file), [](std::string_view line) {
            return !trim(line).starts_with('#') && key_value(line).key.ends_with(session_parameter);
          })};
}

std::string_view usual_session_path(const Environment& environment) {
  for (const char* name : {"TMPDIR", "TEMP", "TMP"}) {
    if (const auto place = environment[name]; !place.empty()) return place;
  }
  return "/tmp";
}

Session place_session(const SessionPlace& place, const SessionTarget& target) {
  const FileSystem& usual = place.usual;
  const SessionHazards& hazards = place.hazards;
  const Mentions mentions = place.mentions | hazards.mentions;
  if (mentions.parameter || mentions.tmpdir || !can_hold_a_session(target.store)) {
    return Session::stays;
  }
  if (!can_hold_a_session(usual)) return Session::moves;

  // From here on mpirun would start, so the new place must serve as well as the old.
  if (usual.executable && !target.store.executable) return Session::stays;
  if (!usual.is_local()) return Session::moves;
  const bool is_short_of_declared = usual.free < target.declared_space.value_or(0);
  if (is_short_of_declared || (target.on_disk && !place.is_chosen)) {
    return Session::moves_for_windows;
  }
  const bool is_safe =
      !place.is_chosen && !hazards.task_prolog && !(hazards.remove_ipc && target.is_nodes_shm);
  const bool gains = usual.free < std::min(target.memory.value_or(0), target.store.free);
  return is_safe && gains ? Session::moves_for_windows : Session::stays;
}

}  // namespace shmcheck
