// Owned descriptors, and reading files and directories through them.
#pragma once

#include <fcntl.h>
#include <sys/stat.h>

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace shmcheck {

class Fd {
 public:
  explicit Fd(int fd = -1) : fd_(fd) {}
  Fd(Fd&& other) noexcept : fd_(std::exchange(other.fd_, -1)) {}
  Fd& operator=(Fd&& other) noexcept {
    std::swap(fd_, other.fd_);
    return *this;
  }
  Fd(const Fd&) = delete;
  Fd& operator=(const Fd&) = delete;
  ~Fd();  // keeps errno

  int get() const { return fd_; }
  explicit operator bool() const { return fd_ >= 0; }

 private:
  int fd_;
};

/// Follows links, so only for paths that root controls. Empty on failure, with errno set.
Fd open_trusted_directory(const std::string& path);

/// Never follows a link. Empty on failure, with errno set.
Fd open_directory(const Fd& parent, const std::string& name);

/// The entry itself, not what it links to.
std::optional<struct stat> status_of(const Fd& parent, const std::string& name);

/// With links resolved, as /proc names a mapped file. A path that does not exist stays as it is.
std::string real_path(const std::string& path);

/// None on failure, with errno set.
std::optional<std::vector<std::string>> list_directory(const Fd& directory);

/// Empty on failure: for /proc and cgroups, where a directory may go at any moment.
std::vector<std::string> names_in(const std::string& path);

/// At most the first `most` bytes of a regular file that `owner` owns; else empty.
std::string read_start(const std::string& path, uid_t owner, std::size_t most);

/// None on failure, with errno set: EFBIG for more than `most` bytes.
std::optional<std::string> read_all(const Fd& file, std::size_t most = 64 << 20);
std::optional<std::string> read_file(const std::string& path, std::size_t most = 64 << 20);

}  // namespace shmcheck
