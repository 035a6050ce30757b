#include "store/job_directory.hpp"

#include <sys/random.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <cstdio>

#include "model/text.hpp"
#include "node/fault.hpp"

namespace shmcheck {
namespace {

std::string_view last_name(std::string_view path) { return path.substr(path.rfind('/') + 1); }

/// The target of a link that root made; empty for anything else.
std::string own_link_target(const Place& place) {
  const auto status = status_of(place.parent, place.name);
  if (!status || !S_ISLNK(status->st_mode) || status->st_uid != geteuid()) return "";
  std::array<char, PATH_MAX> target{};
  const auto size =
      readlinkat(place.parent.get(), place.name.c_str(), target.data(), target.size());
  return {target.data(), static_cast<std::size_t>(std::max<ssize_t>(size, 0))};
}

}  // namespace

Place::Place(const std::string& path) : parent(open_trusted_directory("/")), name(last_name(path)) {
  for (const auto part : split(std::string_view(path).substr(0, path.rfind('/') + 1), "/")) {
    parent = open_directory(parent, std::string(part));
  }
}

std::string job_directory_path(const std::string& parent, const JobId& job) {
  return fmt::format("{}/shmcheck.{}.{}", parent.substr(0, parent.find_last_not_of('/') + 1),
                     job.uid, job.number);
}

std::string unique_directory_path(const std::string& parent, const JobId& job) {
  std::uint64_t random = 0;
  if (getrandom(&random, sizeof random, GRND_NONBLOCK) != sizeof random) {
    throw_errno("get", "random bytes", "wait until the node has booted");
  }
  return fmt::format("{}.{:016x}", job_directory_path(parent, job), random);
}

std::optional<JobId> job_of_directory(std::string_view name) {
  constexpr std::size_t random_part = 16;
  const auto parts = split(name, ".");
  if (parts.size() < 3) return std::nullopt;
  const auto uid = parse_count(parts[1], 0, UINT32_MAX);
  const auto number = parse_count(parts[2], 1, UINT32_MAX);
  if (!uid || !number) return std::nullopt;
  const JobId job{*number, *uid};
  const bool is_unique = parts.back().size() == random_part && to_number(parts.back(), 16);
  const auto expected =
      job_directory_path("", job) + (is_unique ? "." + std::string(parts.back()) : "");
  return name == last_name(expected) ? std::optional(job) : std::nullopt;
}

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
  if (status->st_uid != geteuid() || uid == geteuid()) return status->st_uid == uid;
  if (list_directory(directory) != std::vector<std::string>{}) return false;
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

SetAside set_aside(const std::string& shm, const JobId& job) {
  const Place place(job_directory_path(shm, job));
  const auto status = status_of(place.parent, place.name);
  if (!status) return {};
  if (auto target = own_link_target(place); job_of_directory(last_name(target)) == job) {
    unlinkat(place.parent.get(), place.name.c_str(), 0);
    return {.linked = std::move(target)};
  }
  if (!S_ISDIR(status->st_mode) || (status->st_uid != job.uid && status->st_uid != geteuid()))
    return {};
  // Most are empty. One that is root's was never handed over, and goes only if it is.
  if (unlinkat(place.parent.get(), place.name.c_str(), AT_REMOVEDIR) == 0 ||
      status->st_uid != job.uid)
    return {};
  auto aside = unique_directory_path(shm, job);
  if (renameat2(place.parent.get(), place.name.c_str(), place.parent.get(),
                std::string(last_name(aside)).c_str(), RENAME_NOREPLACE) != 0) {
    return {};
  }
  return {.directory = std::move(aside)};
}

bool remove_job_directory(const std::string& path, uid_t uid, Deadline deadline) {
  if (path.empty()) return true;
  const Place place(path);
  const auto status = status_of(place.parent, place.name);
  if (!status || !S_ISDIR(status->st_mode)) return true;
  if (status->st_uid != uid) {
    // A step that was killed before it handed the directory over left it empty and root's.
    if (status->st_uid == geteuid()) unlinkat(place.parent.get(), place.name.c_str(), AT_REMOVEDIR);
    return true;
  }
  const auto may_go = [&](const FileInfo& file) { return !file.is_directory || file.owner == uid; };
  return remove_tree(place.parent, place.name, may_go, deadline);
}

}  // namespace shmcheck
