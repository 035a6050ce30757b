#include "model/session.hpp"

#include "model/mpis.hpp"
#include "model/text.hpp"

namespace shmcheck {
namespace {

bool can_hold_a_session(const FileSystem& place) {
  return place.kind != FileSystemKind::missing && place.writable && place.free >= session_bytes &&
         place.free_inodes >= session_inodes;
}

}  // namespace

Mentions find_mentions(std::string_view text) {
  Mentions found;
  if (!contains(text, "TMPDIR") && !contains(text, session_parameter)) return found;
  for (const auto line : lines(text)) {
    if (trim(line).starts_with('#')) continue;
    found = found | Mentions{contains(line, "TMPDIR=") || contains(line, "setenv TMPDIR"),
                             contains(line, session_parameter)};
  }
  return found;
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
