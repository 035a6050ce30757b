// Checks of what else, beside its size, can keep a job from the node's shared memory.
#include <algorithm>

#include "cli/doctor/checks.hpp"
#include "model/text.hpp"
#include "node/file_system.hpp"

namespace shmcheck {
namespace {

/// The words of each line of a file, up to any comment.
void for_each_line(const std::string& path, auto&& use) {
  const auto text = read_file(path).value_or("");
  for (const auto line : lines(text)) use(words(line.substr(0, line.find('#'))));
}

bool has_option(std::string_view options, std::string_view name) {
  return std::ranges::any_of(split(options, ","),
                             [&](auto option) { return key_value(option).key == name; });
}

bool names_shm(std::string_view word) { return word == shm_path || word == "/dev/shm/"; }

void check_mount(const FileSystem& shm, Findings& findings) {
  constexpr mode_t for_all = S_IRWXU | S_IRWXG | S_IRWXO | S_ISVTX;
  const mode_t mode = status_of(open_trusted_directory(shm_path), ".")->st_mode & ALLPERMS;
  if (mode != for_all) {
    const bool shuts_out = (mode & S_IWOTH) == 0;
    findings.push_back(
        {"shm-mode", shuts_out ? Level::failure : Level::warning,
         fmt::format("/dev/shm has mode {:o}, so users {}", mode,
                     shuts_out ? "cannot write there" : "can delete each other's files"),
         "run `chmod 1777 /dev/shm`, and give its mount mode=1777"});
  }
  constexpr std::uint64_t few_inodes = 10'000;
  if (shm.free_inodes < few_inodes) {
    findings.push_back({"shm-inodes", Level::warning,
                        fmt::format("/dev/shm has only {} free, and each rank and window takes one",
                                    counted(shm.free_inodes, "inode")),
                        "remove the files that `shmcheck node` lists, or run `mount -o "
                        "remount,nr_inodes=10m /dev/shm`"});
  }
  if (has_option(mount_options(shm_path), "usrquota")) {
    findings.push_back({"shm-quota", Level::warning,
                        "/dev/shm has per-user quotas, which systemd 258 and later set at each "
                        "login, and which do not grow with it",
                        "before slurmd starts, run `mount -t tmpfs -o nosuid,nodev,mode=1777 tmpfs "
                        "/dev/shm`, which has none"});
  }
}

void check_segments(Findings& findings) {
  std::uint64_t count = 0;
  Bytes size = 0;
  // "key shmid perms size cpid lpid nattch uid gid cuid cgid atime dtime ctime rss swap"
  for_each_line("/proc/sysvipc/shm", [&](const std::vector<std::string_view>& fields) {
    if (fields.size() < 16 || fields[6] != "0" || fields[7] == "0") return;
    const auto creator = parse_count(fields[4], 0, INT32_MAX).value_or(0);
    if (creator > 0 && read_file(fmt::format("/proc/{}/comm", creator))) return;
    ++count;
    size += to_number(fields[14]).value_or(0) + to_number(fields[15]).value_or(0);
  });
  if (count > 0) {
    findings.push_back(
        {"sysv-segments", Level::warning,
         fmt::format("{} that nothing uses {} {} of memory", counted(count, "SysV segment"),
                     count == 1 ? "holds" : "hold", format_size(size)),
         "remove each with `ipcrm -m ID`, as `ipcs -m` lists them; `sysctl "
         "kernel.shm_rmid_forced=1` keeps more from staying"});
  }
  const auto segments = read_segments();
  if (!segments) return;
  if (segments->most - std::min(segments->count, segments->most) < 1024) {
    findings.push_back(
        {"sysv-limits", segments->count >= segments->most ? Level::failure : Level::warning,
         fmt::format("{} of the {} SysV segments that kernel.shmmni allows are taken",
                     segments->count, segments->most),
         "run `sysctl kernel.shmmni=32768`, and put that in /etc/sysctl.d"});
  }
  const Memory memory = read_memory();
  if (const Bytes most = std::min(segments->most_size, segments->largest_size);
      most < memory.total) {
    findings.push_back(
        {"sysv-limits", Level::warning,
         fmt::format("kernel.shmmax or kernel.shmall keeps SysV shared memory to {}, which is less "
                     "than the RAM",
                     format_size(most)),
         fmt::format(
             "run `sysctl kernel.shmmax={} kernel.shmall={}`, and put that in /etc/sysctl.d",
             memory.total, memory.total / memory.page_size)});
  }
}

/// What takes a grown /dev/shm for a mistake.
void check_rivals(Findings& findings) {
  for_each_line("/etc/fstab", [&](const std::vector<std::string_view>& fields) {
    if (fields.size() < 4 || !names_shm(fields[1]) || !has_option(fields[3], "size")) return;
    findings.push_back(
        {"fstab", Level::warning,
         "/etc/fstab gives /dev/shm a size, so a remount takes jobs' room away, and fails while "
         "they use it",
         "take size= out of that line, or keep configuration management from remounting /dev/shm"});
  });
  for (const auto& path : matching_paths("/etc/nhc/*.conf")) {
    for_each_line(path, [&](const std::vector<std::string_view>& fields) {
      const bool checks_size =
          std::ranges::any_of(fields, [](auto word) { return word.ends_with("check_fs_size"); });
      if (!checks_size || std::ranges::none_of(fields, names_shm)) return;
      findings.push_back(
          {"nhc", Level::failure,
           fmt::format(
               "{} runs check_fs_size on /dev/shm, which drains a node whose /dev/shm has grown",
               printable(path)),
           "replace that line with the one in shmcheck's nhc.conf"});
    });
  }
}

}  // namespace

void check_shared_memory(const SitePolicy& policy, Findings& findings) {
  if (const FileSystem shm = file_system_at(shm_path); shm.kind == FileSystemKind::memory)
    check_mount(shm, findings);
  check_segments(findings);
  if (policy.grow) check_rivals(findings);
}

}  // namespace shmcheck
