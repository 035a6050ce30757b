// Which of the files that jobs leave in /dev/shm are removed.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/bytes.hpp"
#include "model/time.hpp"

namespace shmcheck {

/// A file with several names, whose space is free only once all of them are gone.
struct LinkedFile {
  std::uint64_t inode = 0;
  Bytes size = 0;
};

/// A file, or a directory made since the node was last in order, with all that it holds.
struct Entry {
  std::string path{};  ///< for people; a very long one is cut short
  std::uint64_t parent = 0;
  std::string name{};
  std::uint64_t inode = 0;
  bool is_directory = false;
  std::vector<std::uint32_t> owners{};  ///< its own first, then any others of what it holds
  Time born{};
  Time changed{};   ///< the latest change to anything in it
  Time modified{};  ///< likewise, of contents alone
  std::uint64_t files = 0;
  Bytes unlinked_size = 0;  ///< of its files that have one name
  std::vector<LinkedFile> linked{};
  bool is_open = false;      ///< or mapped, or a working directory
  bool is_doubtful = false;  ///< it holds a mount, or could not be read whole

  Bytes size() const;
};

/// A job or a process that has been on the node since then.
struct Presence {
  std::uint32_t uid = 0;
  Time since{};
};

struct TrimRule {
  Bytes site_size = 0;
  Time in_order{};
  std::optional<std::uint32_t> emptied_user{};  ///< all of whose unused entries go

  /// Whether a directory is an entry, as opposed to a place that holds entries.
  bool is_entry(Time born, std::uint32_t owner) const {
    return born >= in_order || (owner == emptied_user && owner != 0);
  }
};

enum class Fate {
  in_use,   ///< it stays, and counts against nobody
  settled,  ///< root's, or unchanged since the node was in order: it stays, and counts first
  fits,
  goes,
};

/// One fate for each entry.
std::vector<Fate> judge_leftovers(const std::vector<Entry>& entries,
                                  const std::vector<Presence>& presences, const TrimRule& rule);

/// Whether an entry is still what was judged, when it is read again just before its removal.
bool is_as_judged(const Entry& judged, const Entry& now);

/// What one user has in /dev/shm that nobody is using.
struct OwnersLeftovers {
  std::uint32_t uid = 0;
  Bytes size = 0;
  std::size_t entries = 0;
  Time oldest{};
  std::string largest{};  ///< its path
};

/// The largest first.
std::vector<OwnersLeftovers> leftovers_by_owner(const std::vector<Entry>& entries,
                                                const std::vector<Fate>& fates);

Bytes total_size(const std::vector<Entry>& entries);

/// What stays though nobody uses it, once those entries that go have gone.
Bytes unused_size(const std::vector<Entry>& entries, const std::vector<Fate>& fates);

}  // namespace shmcheck
