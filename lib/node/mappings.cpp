#include "node/mappings.hpp"

#include <algorithm>
#include <map>

#include "model/text.hpp"
#include "node/files.hpp"

namespace shmcheck {
namespace {

void add_pids(std::vector<pid_t>& pids, const auto& names) {
  for (const auto& name : names) {
    if (const auto pid = to_number(name)) pids.push_back(static_cast<pid_t>(*pid));
  }
}

}  // namespace

std::vector<MappedFile> shared_files(const std::vector<pid_t>& processes,
                                     const std::vector<std::string>& directories) {
  std::map<std::string, MappedFile> by_inode;
  for (const pid_t pid : processes) {
    const auto maps = read_file(fmt::format("/proc/{}/maps", pid)).value_or("");
    for (const auto line : lines(maps)) {
      // "START-END PERMISSIONS OFFSET DEVICE INODE PATH"
      const auto path = line.substr(std::min(line.find('/'), line.size()));
      const auto holds = [&](const std::string& directory) { return path.starts_with(directory); };
      if (std::ranges::none_of(directories, holds)) continue;
      const auto fields = words(line);
      if (fields.size() < 6 || !fields[1].ends_with('s')) continue;
      const auto range = key_value(fields[0], '-');
      const Bytes start = to_number(range.key, 16).value_or(0);
      const Bytes end = to_number(range.value.value_or(""), 16).value_or(start);
      auto& file = by_inode[fmt::format("{} {}", fields[3], fields[4])];
      file = {std::string(path),
              std::max(file.extent, to_number(fields[2], 16).value_or(0) + end - start),
              fmt::format("/proc/{}/map_files/{:x}-{:x}", pid, start, end)};
    }
  }
  std::vector<MappedFile> files;
  files.reserve(by_inode.size());
  for (auto& [inode, file] : by_inode) files.push_back(std::move(file));
  return files;
}

std::vector<pid_t> all_processes() {
  std::vector<pid_t> pids;
  add_pids(pids, list_directory(open_trusted_directory("/proc")));
  return pids;
}

std::vector<pid_t> descendants(pid_t ancestor) {
  constexpr std::size_t most = 100'000;
  std::vector<pid_t> pids{ancestor};
  for (std::size_t next = 0; next < std::min(pids.size(), most); ++next) {
    const auto threads = fmt::format("/proc/{}/task", pids[next]);
    for (const auto& thread : list_directory(open_trusted_directory(threads))) {
      add_pids(pids, words(read_file(fmt::format("{}/{}/children", threads, thread)).value_or("")));
    }
  }
  pids.erase(pids.begin());
  return pids;
}

}  // namespace shmcheck
