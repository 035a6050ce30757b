#include "store/disk_store.hpp"

#include <pwd.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <map>

#include "model/text.hpp"
#include "node/fault.hpp"
#include "node/file_system.hpp"
#include "node/slurm_conf.hpp"
#include "store/job_directory.hpp"

namespace shmcheck {
namespace {

std::string user_name(uid_t uid) {
  passwd entry{};
  passwd* found = nullptr;
  std::vector<char> text(16 * KiB);
  getpwuid_r(uid, &entry, text.data(), text.size(), &found);
  return found != nullptr ? found->pw_name : std::to_string(uid);
}

std::string scratch_path(const std::string& pattern, const JobId& job) {
  return expand_scratch(pattern, std::to_string(job.number),
                        contains(pattern, "%u") ? user_name(job.uid) : "");
}

std::string_view fixed_part(std::string_view pattern) {
  return contains(pattern, "%") ? pattern.substr(0, pattern.rfind('/', pattern.find('%')))
                                : pattern;
}

}  // namespace

Disk::Disk(const SitePolicy& policy, const std::string& tmp_fs, const JobId& job) {
  if (!policy.scratch && tmp_fs.empty()) return;
  const auto is_trusted = [&](uid_t owner) { return owner == 0 || owner == geteuid(); };
  std::string rest = policy.scratch ? scratch_path(*policy.scratch, job) : real_path(tmp_fs);
  Fd place = open_trusted_directory("/");
  std::string path;
  for (int links = 8; !split(rest, "/").empty();) {
    rest.erase(0, rest.find_first_not_of('/'));
    const auto name = rest.substr(0, rest.find('/'));
    rest.erase(0, name.size());
    const auto status = status_of(place, name);
    if (!status || (policy.scratch && !is_trusted(status->st_uid) && status->st_uid != job.uid))
      return;
    if (S_ISLNK(status->st_mode)) {
      const auto holder = status_of(place, ".");
      std::array<char, PATH_MAX> target{};
      if (--links < 0 || !holder || !is_trusted(status->st_uid) || !is_trusted(holder->st_uid) ||
          readlinkat(place.get(), name.c_str(), target.data(), target.size() - 1) <= 0) {
        return;
      }
      rest.insert(0, target.data());
      if (rest.starts_with('/')) std::tie(place, path) = std::pair(open_trusted_directory("/"), "");
      continue;
    }
    place = open_directory(place, name);
    const auto opened = status_of(place, ".");
    if (!opened || opened->st_uid != status->st_uid) return;
    lets_user_in_ &= lets_enter(*opened, job.uid);
    if (name == "..") path.erase(std::min(path.rfind('/'), path.size()));
    if (name != ".." && name != ".") path += "/" + name;
  }
  directory_ = std::move(place);
  path_ = path.empty() ? "/" : path;
  // It is read again under the node's lock, which must not wait for a server.
  if (const FileSystem found = file_system_of(directory_); !found.is_local()) remote_ = found;
}

FileSystem Disk::read() const {
  if (remote_ || !directory_) return remote_.value_or(FileSystem{});
  FileSystem found = file_system_of(directory_);
  found.writable &= lets_user_in_;
  return found;
}

std::string shared_disk_path(const std::optional<SitePolicy>& policy, const std::string& tmp_fs) {
  return real_path(policy && policy->scratch ? std::string(fixed_part(*policy->scratch)) : tmp_fs);
}

std::vector<std::string> disk_places(const std::optional<SitePolicy>& policy,
                                     const std::string& tmp_fs) {
  std::vector<std::string> places{real_path(tmp_fs)};
  const auto shared = shared_disk_path(policy, tmp_fs);
  if (!policy || !policy->scratch || !file_system_at(shared).is_local()) return places;
  const auto rest = policy->scratch->substr(fixed_part(*policy->scratch).size());
  const auto found = matching_paths(shared + expand_scratch(rest, "*", "*"));
  places.insert(places.end(), found.begin(), found.end());
  return places;
}

std::string provide_disk_store(const JobRecord& record, const std::string& link, gid_t gid) {
  if (!provide_directory(record.disk_directory, record.id.uid, gid)) {
    throw Fault(
        fmt::format("{} is no longer the job's own directory; remove it", record.disk_directory));
  }
  return provide_link(link, record.disk_directory) ? link : record.disk_directory;
}

Bytes written_on_disk(const JobRecord& record, const std::vector<MappedFile>& mapped,
                      Deadline deadline) {
  const Place place(record.disk_directory);
  std::map<std::uint64_t, Bytes> files;
  for (const auto& file : mapped) {
    if (!contains(file.path, place.name + "/")) continue;
    const auto found = inspect_target(file.handle);
    if (found && found->device == record.disk_device.value_or(found->device))
      files[found->inode] = found->size;
  }
  const auto meet = [&](const Visit& visit) {
    if (!visit.file.is_closed) files[visit.file.inode] = visit.file.size;
    return true;
  };
  walk_tree(place.parent, place.name, {meet}, deadline);
  Bytes sum = 0;
  for (const auto& [inode, size] : files) sum += size;
  return sum;
}

}  // namespace shmcheck
