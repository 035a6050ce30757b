#include "store/job_directory.hpp"

#include <sys/random.h>
#include <unistd.h>

#include <array>
#include <climits>

#include "model/text.hpp"
#include "node/fault.hpp"
#include "node/file_system.hpp"
#include "node/mappings.hpp"

namespace shmcheck {
namespace {

/// A path whose parent root controls and whose last name a user might.
struct Place {
  explicit Place(const std::string& path)
      : parent(open_trusted_directory(path.substr(0, path.rfind('/') + 1))),
        name(path.substr(path.rfind('/') + 1)) {}
  Fd parent;
  std::string name;
};

/// The target of a link that root made; empty for anything else.
std::string own_link_target(const Place& place) {
  const auto status = status_of(place.parent, place.name);
  if (!status || !S_ISLNK(status->st_mode) || status->st_uid != geteuid()) return "";
  std::array<char, PATH_MAX> target{};
  const auto size =
      readlinkat(place.parent.get(), place.name.c_str(), target.data(), target.size());
  return {target.data(), static_cast<std::size_t>(std::max<ssize_t>(size, 0))};
}

/// False where the name is taken by anything but a directory of the job's user.
bool provide_directory(const std::string& path, uid_t uid, gid_t gid) {
  constexpr std::string_view cure = "check that its file system is writable and has free inodes";
  const Place place(path);
  if (mkdirat(place.parent.get(), place.name.c_str(), S_IRWXU) != 0 && errno != EEXIST) {
    throw_errno("make", path, cure);
  }
  const Fd directory = open_directory(place.parent, place.name);
  const auto status = status_of(directory, ".");
  if (!status) return false;
  // It is root's if this call, or another step's at the same moment, has just made it.
  if (status->st_uid != geteuid()) return status->st_uid == uid;
  if (!list_directory(directory).empty()) return uid == geteuid();
  if (fchmod(directory.get(), S_IRWXU) != 0 || fchown(directory.get(), uid, gid) != 0) {
    throw_errno("hand over", path, cure);
  }
  return true;
}

bool provide_link(const std::string& path, const std::string& target) {
  const Place place(path);
  return symlinkat(target.c_str(), place.parent.get(), place.name.c_str()) == 0 ||
         own_link_target(place) == target;
}

/// What another user put there is not the job's, and stays.
bool remove_directory(const std::string& path, uid_t uid, Deadline deadline) {
  const Place place(path);
  const auto status = status_of(place.parent, place.name);
  if (!status || !S_ISDIR(status->st_mode)) return true;
  if (status->st_uid == uid) return remove_tree(place.parent, place.name, uid, deadline);
  // A step that was killed before it handed the directory over left it empty and root's.
  if (status->st_uid == geteuid()) unlinkat(place.parent.get(), place.name.c_str(), AT_REMOVEDIR);
  return true;
}

/// The files in `path` itself, and those beneath it that are mapped, unlinked or not.
Bytes measure_directory(const std::string& path, const std::vector<MappedFile>& mapped) {
  const Place place(path);
  const Fd directory = open_directory(place.parent, place.name);
  std::map<ino_t, Bytes> files;
  for (const auto& name : list_directory(directory)) {
    if (const auto status = status_of(directory, name))
      files[status->st_ino] = allocated_size(*status);
  }
  for (const auto& file : mapped) {
    struct stat status {};
    if (file.path.starts_with(path + "/") && stat(file.handle.c_str(), &status) == 0) {
      files[status.st_ino] = allocated_size(status);
    }
  }
  Bytes sum = 0;
  for (const auto& [inode, size] : files) sum += size;
  return sum;
}

}  // namespace

std::string job_directory_name(const JobId& job) {
  return fmt::format("shmcheck.{}.{}", job.uid, job.number);
}

std::string job_directory_path(const JobId& job) {
  return fmt::format("{}/{}", shm_path, job_directory_name(job));
}

std::string new_disk_directory_path(const std::string& tmp_fs, const JobId& job) {
  std::uint64_t random = 0;
  if (getrandom(&random, sizeof random, GRND_NONBLOCK) != sizeof random) {
    throw_errno("get", "random bytes", "wait until the node has booted");
  }
  const auto parent = tmp_fs.substr(0, tmp_fs.find_last_not_of('/') + 1);
  return fmt::format("{}/{}.{:016x}", parent, job_directory_name(job), random);
}

std::optional<JobId> job_of_directory(std::string_view name) {
  constexpr std::size_t random_part = 16;
  const auto parts = split(name, ".");
  if (parts.size() < 3) return std::nullopt;
  const auto uid = parse_count(parts[1], 0, UINT32_MAX);
  const auto number = parse_count(parts[2], 1, UINT32_MAX);
  if (!uid || !number) return std::nullopt;
  const JobId job{*number, *uid};
  const bool on_disk = parts.back().size() == random_part && to_number(parts.back(), 16);
  const auto expected = job_directory_name(job) + (on_disk ? "." + std::string(parts.back()) : "");
  return name == expected ? std::optional(job) : std::nullopt;
}

std::string provide_job_directory(const JobRecord& record, gid_t gid, Log log) {
  const auto& on_disk = record.disk_directory;
  auto path = job_directory_path(record.id);
  if (!on_disk.empty() && !provide_directory(on_disk, record.id.uid, gid)) {
    throw Fault(fmt::format("{} is no longer the job's own directory; remove it", on_disk));
  }
  if (on_disk.empty() ? provide_directory(path, record.id.uid, gid) : provide_link(path, on_disk)) {
    return path;
  }
  log(
      fmt::format("job {}: {} is taken by something that is not the job's, and goes unused; "
                  "find out who made it",
                  record.id.number, path));
  return on_disk;
}

bool remove_job_directory(const JobId& job, const std::string& disk_directory, Deadline deadline) {
  const auto path = job_directory_path(job);
  const Place entry(path);
  const auto linked = own_link_target(entry);
  bool gone = remove_directory(path, job.uid, deadline);
  for (const auto& on_disk : {disk_directory, linked}) {
    const auto named = job_of_directory(std::string_view(on_disk).substr(on_disk.rfind('/') + 1));
    if (!named || named->number != job.number) continue;
    gone = remove_directory(on_disk, job.uid, deadline) && gone;
    if (on_disk == linked) unlinkat(entry.parent.get(), entry.name.c_str(), 0);
  }
  return gone;
}

Claims measure_written(const Ledger::Jobs& jobs) {
  std::map<std::string, Claims> reservations;
  std::vector<std::string> directories;
  for (const auto& [number, record] : jobs) {
    if (!record || record->claims.shm + record->claims.disk == 0) continue;
    const bool on_disk = record->store == Store::disk;
    directories.push_back(on_disk ? record->disk_directory : job_directory_path(record->id));
    reservations[directories.back()] =
        on_disk ? Claims{.disk = record->claims.disk} : Claims{.shm = record->claims.shm};
  }
  const auto mapped = shared_files(all_processes(), directories);
  Claims written;
  for (const auto& [directory, reserved] : reservations) {
    const Bytes size = measure_directory(directory, mapped);
    written.shm += std::min(size, reserved.shm);
    written.disk += std::min(size, reserved.disk);
  }
  return written;
}

}  // namespace shmcheck
