#include "node/processes.hpp"

#include <sys/sysmacros.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <map>

#include "model/text.hpp"
#include "node/fault.hpp"
#include "node/tree.hpp"

namespace shmcheck {
namespace {

void add_pids(std::vector<pid_t>& pids, const auto& names) {
  for (const auto& name : names) {
    if (const auto pid = to_number(name)) pids.push_back(static_cast<pid_t>(*pid));
  }
}

struct Mapping {
  Bytes start, end, offset;
  bool is_shared;
  std::uint64_t device, inode;
  std::string_view path;
};

/// False where the process lives, but its mappings cannot be read.
bool for_each_mapping(pid_t pid, auto&& use) {
  const auto maps = read_file(fmt::format("/proc/{}/maps", pid));
  if (!maps) return errno == ENOENT || errno == ESRCH;
  for (const auto line : lines(*maps)) {
    // "START-END PERMISSIONS OFFSET MAJOR:MINOR INODE PATH"
    const auto path_at = line.find('/');
    if (path_at == std::string_view::npos) continue;
    const auto fields = split(line.substr(0, path_at), " :");
    const auto range = key_value(fields.empty() ? "" : fields[0], '-');
    if (fields.size() < 6) continue;
    const auto hex = [](std::string_view digits) { return to_number(digits, 16).value_or(0); };
    use(Mapping{
        hex(range.key), hex(range.value.value_or("")), hex(fields[2]), fields[1].ends_with('s'),
        makedev(static_cast<unsigned>(hex(fields[3])), static_cast<unsigned>(hex(fields[4]))),
        to_number(fields[5]).value_or(0), line.substr(path_at)});
  }
  return true;
}

bool add_inodes(std::set<std::uint64_t>& inodes, pid_t pid, std::uint64_t device) {
  const auto descriptors = list_directory(open_trusted_directory(fmt::format("/proc/{}/fd", pid)));
  const auto add = [&](const std::string& link) {
    const auto file = inspect_target(fmt::format("/proc/{}/{}", pid, link));
    if (file && file->device == device) inodes.insert(file->inode);
  };
  for (const auto& descriptor : descriptors.value_or(std::vector<std::string>{}))
    add("fd/" + descriptor);
  add("cwd");
  add("root");
  return for_each_mapping(pid, [&](const Mapping& mapping) {
    if (mapping.device == device) inodes.insert(mapping.inode);
  });
}

Time boot_time() {
  timespec uptime{};
  clock_gettime(CLOCK_BOOTTIME, &uptime);
  return std::chrono::system_clock::now() -
         time_of(uptime.tv_sec, uptime.tv_nsec).time_since_epoch();
}

/// None for a process that has gone, or is a zombie without threads.
std::optional<Time> start_of(pid_t pid, Time boot) {
  constexpr std::size_t threads_field = 17;
  constexpr std::size_t start_field = 19;
  // File times are up to a tick behind the clock that dates processes.
  constexpr std::chrono::milliseconds tick(10);
  const auto text = read_file(fmt::format("/proc/{}/stat", pid)).value_or("");
  const auto fields = words(std::string_view(text).substr(text.rfind(')') + 1));
  if (fields.size() <= start_field || (fields[0] == "Z" && fields[threads_field] == "1"))
    return std::nullopt;
  const auto ticks = static_cast<std::int64_t>(to_number(fields[start_field]).value_or(0));
  return boot + std::chrono::milliseconds(ticks * 1000 / sysconf(_SC_CLK_TCK)) - tick;
}

/// Real, effective, saved and file system ids. /proc's own owner is root for many a user's process.
std::set<std::uint32_t> users_of(pid_t pid) {
  std::set<std::uint32_t> users;
  const auto status = read_file(fmt::format("/proc/{}/status", pid)).value_or("");
  for (const auto line : lines(status)) {
    if (!line.starts_with("Uid:")) continue;
    for (const auto word : words(line.substr(4)))
      users.insert(parse_count(word, 0, UINT32_MAX).value_or(0));
  }
  return users;
}

}  // namespace

std::vector<pid_t> all_processes() {
  const auto names = list_directory(open_trusted_directory("/proc"));
  if (!names) throw_errno("list", "/proc", "mount it");
  std::vector<pid_t> pids;
  add_pids(pids, *names);
  return pids;
}

std::vector<pid_t> descendants(pid_t ancestor) {
  constexpr std::size_t most = 100'000;
  std::vector<pid_t> pids{ancestor};
  for (std::size_t next = 0; next < std::min(pids.size(), most); ++next) {
    const auto threads = fmt::format("/proc/{}/task", pids[next]);
    for (const auto& thread : names_in(threads)) {
      add_pids(pids, words(read_file(fmt::format("{}/{}/children", threads, thread)).value_or("")));
    }
  }
  pids.erase(pids.begin());
  return pids;
}

bool is_alive(std::uint32_t pid) { return pid > 0 && kill(static_cast<pid_t>(pid), 0) == 0; }

std::vector<MappedFile> shared_files(const std::vector<pid_t>& processes) {
  std::map<std::tuple<std::uint64_t, std::uint64_t, bool>, MappedFile> by_inode;
  for (const pid_t pid : processes) {
    for_each_mapping(pid, [&](const Mapping& mapping) {
      if (!mapping.is_shared) return;
      // A SysV segment shows its id, which can equal a memfd's inode on the same device.
      auto& file = by_inode[{mapping.device, mapping.inode, mapping.path.starts_with("/SYSV")}];
      file = {std::string(mapping.path),
              std::max(file.extent, mapping.offset + mapping.end - mapping.start),
              fmt::format("/proc/{}/map_files/{:x}-{:x}", pid, mapping.start, mapping.end)};
    });
  }
  std::vector<MappedFile> files;
  files.reserve(by_inode.size());
  for (auto& [inode, file] : by_inode) files.push_back(std::move(file));
  return files;
}

Holdings read_holdings(std::uint64_t device) {
  Holdings holdings;
  const Time boot = boot_time();
  for (const pid_t pid : all_processes()) {
    const auto started = start_of(pid, boot);
    if (!started || pid == getpid()) continue;
    const bool is_known = add_inodes(holdings.inodes, pid, device);
    for (const auto uid : users_of(pid))
      holdings.presences.push_back({uid, is_known ? *started : Time{}});
  }
  return holdings;
}

}  // namespace shmcheck
