// All that a step's variables depend on.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "model/node.hpp"

namespace shmcheck {

enum class Session {
  stays,
  moves_for_windows,  ///< only Open MPI up to 3.1.0 keeps them there
  moves,              ///< no mpirun could start in the usual place
};

/// It holds no pointer, since one task hands it to the others through a shared page.
struct Settings {
  Store store = Store::shm;
  Bytes usable = 0;
  bool checked = false;
  Session session = Session::stays;
  bool oversubscribed = false;
  std::optional<std::uint32_t> sync_every{};
  bool offload = false;
  std::array<char, 512> directory_text{};

  /// The job's directory; empty where it has none.
  std::string directory() const { return directory_text.data(); }

  /// A path that is too long leaves the job without a directory.
  void set_directory(std::string_view path) {
    directory_text = {};
    if (path.size() < directory_text.size()) path.copy(directory_text.data(), path.size());
  }

  bool operator==(const Settings&) const = default;
};

}  // namespace shmcheck
