#include "store/leftovers.hpp"

#include <algorithm>
#include <cstdio>
#include <map>

#include "node/processes.hpp"
#include "node/tree.hpp"

namespace shmcheck {
namespace {

using Inodes = std::set<std::uint64_t>;

/// Reads one entry whole. None where it has gone.
std::optional<Entry> read_entry(const Fd& parent, const std::string& name, const Inodes& open,
                                Deadline deadline) {
  std::optional<Entry> entry;
  Inodes linked;
  const auto meet = [&](const Visit& visit) {
    const FileInfo& file = visit.file;
    if (!entry)
      entry = Entry{
          .name = name, .inode = file.inode, .is_directory = file.is_directory, .born = file.born};
    if (std::ranges::find(entry->owners, file.owner) == entry->owners.end())
      entry->owners.push_back(file.owner);
    entry->is_doubtful |= file.is_closed;
    if (file.is_closed) return false;
    entry->is_open |= open.contains(file.inode);
    entry->changed = std::max(entry->changed, file.changed);
    entry->modified = std::max(entry->modified, file.modified);
    ++entry->files;
    if (file.is_directory || file.links < 2) {
      entry->unlinked_size += file.size;
    } else if (linked.insert(file.inode).second) {
      entry->linked.push_back({file.inode, file.size});
    }
    return true;
  };
  const bool is_whole = walk_tree(parent, name, {meet}, deadline);
  if (entry) entry->is_doubtful |= !is_whole;
  return entry;
}

/// Calls `use` with each entry's place and path. False where it could not reach them all.
bool for_each_entry(const std::string& shm, const TrimRule& rule, Deadline deadline, auto&& use) {
  constexpr std::size_t longest_path = 200;
  const Fd top = open_trusted_directory(shm);
  const auto names = list_directory(top);
  std::vector<std::string> above{shm};
  const auto meet = [&](const Visit& visit) {
    above.resize(visit.depth + 1);
    auto path = (above.back() + "/" + visit.name).substr(0, longest_path);
    const FileInfo& file = visit.file;
    if (file.is_closed) return false;
    if (file.is_directory && !rule.is_entry(file.born, file.owner)) {
      above.push_back(std::move(path));
      return true;
    }
    use(visit, path);
    return false;
  };
  return names && std::ranges::all_of(*names, [&](const std::string& name) {
           return !has_passed(deadline) && walk_tree(top, name, {meet}, deadline);
         });
}

/// The entry first leaves its name in one step, so that it goes whole, and so that what is removed
/// is what was judged even if another file takes that name meanwhile.
bool remove_entry(const Fd& parent, const Entry& judged, const Inodes& open, Time taken,
                  Deadline deadline) {
  const auto now = read_entry(parent, judged.name, open, deadline);
  if (!now || !is_as_judged(judged, *now)) return false;
  const auto move = [&](const std::string& from, const std::string& to) {
    return renameat2(parent.get(), from.c_str(), parent.get(), to.c_str(), RENAME_NOREPLACE) == 0;
  };
  // With the time in it, no user can take this name first.
  const auto aside = fmt::format(".shmcheck-removing.{:x}",
                                 std::chrono::steady_clock::now().time_since_epoch().count());
  if (!move(judged.name, aside)) return false;
  const auto moved = status_of(parent, aside);
  if (!moved || moved->st_ino != judged.inode) {
    move(aside, judged.name);
    return false;
  }
  const auto may_go = [&](const FileInfo& file) {
    const bool is_newer = file.born > taken && file.born != file.changed;
    return !is_newer && std::ranges::find(judged.owners, file.owner) != judged.owners.end();
  };
  remove_tree(parent, aside, may_go, deadline);
  return true;
}

}  // namespace

std::vector<Fate> Inventory::fates(const std::vector<Presence>& jobs) const {
  auto all = presences;
  all.insert(all.end(), jobs.begin(), jobs.end());
  return judge_leftovers(entries, all, rule);
}

std::vector<Entry> Inventory::going(const std::vector<Fate>& fates) const {
  std::vector<Entry> found;
  for (std::size_t i = 0; is_whole && i < entries.size(); ++i) {
    if (fates[i] == Fate::goes) found.push_back(entries[i]);
  }
  return found;
}

Inventory take_inventory(const std::string& shm, const TrimRule& rule, Deadline deadline) {
  Holdings holdings = read_holdings(device_of(shm));
  Inventory inventory{.rule = rule, .presences = std::move(holdings.presences)};
  const Time began = file_clock_now();
  inventory.is_whole =
      for_each_entry(shm, rule, deadline, [&](const Visit& visit, const std::string& path) {
        auto entry = read_entry(visit.parent, visit.name, holdings.inodes, deadline);
        if (!entry) return;
        entry->path = path;
        entry->parent = visit.parent_inode;
        // Whoever changed it after the processes were listed may not be among them.
        entry->is_doubtful |= entry->changed > began + std::chrono::milliseconds(10);
        inventory.entries.push_back(std::move(*entry));
      });
  inventory.taken = std::chrono::system_clock::now();
  return inventory;
}

std::vector<Entry> remove_leftovers(const std::string& shm, const Inventory& inventory,
                                    const std::vector<Entry>& going, Deadline deadline) {
  std::map<std::pair<std::uint64_t, std::string_view>, const Entry*> by_place;
  for (const auto& entry : going) by_place[{entry.parent, entry.name}] = &entry;
  const Inodes open = read_holdings(device_of(shm)).inodes;
  std::vector<Entry> removed;
  for_each_entry(
      shm, inventory.rule, deadline, [&](const Visit& visit, const std::string& /*path*/) {
        const auto found = by_place.find({visit.parent_inode, visit.name});
        if (found != by_place.end() &&
            remove_entry(visit.parent, *found->second, open, inventory.taken, deadline)) {
          removed.push_back(*found->second);
        }
      });
  return removed;
}

}  // namespace shmcheck
