#include "node/files.hpp"

#include <dirent.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <cstdlib>
#include <memory>
#include <string_view>

namespace shmcheck {

Fd::~Fd() {
  const int error = errno;
  if (fd_ >= 0) close(fd_);
  errno = error;
}

Fd open_trusted_directory(const std::string& path) {
  return Fd(open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
}

Fd open_directory(const Fd& parent, const std::string& name) {
  return Fd(openat(parent.get(), name.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
}

std::optional<struct stat> status_of(const Fd& parent, const std::string& name) {
  struct stat status {};
  if (fstatat(parent.get(), name.c_str(), &status, AT_SYMLINK_NOFOLLOW) != 0) return std::nullopt;
  return status;
}

std::string real_path(const std::string& path) {
  std::array<char, PATH_MAX> real{};
  return realpath(path.c_str(), real.data()) != nullptr ? real.data() : path;
}

std::optional<std::vector<std::string>> list_directory(const Fd& directory) {
  const int reader = openat(directory.get(), ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (reader < 0) return std::nullopt;
  const auto close_stream = [](DIR* stream) { closedir(stream); };
  const std::unique_ptr<DIR, decltype(close_stream)> stream(fdopendir(reader));
  if (!stream) return std::nullopt;
  std::vector<std::string> names;
  errno = 0;
  while (const dirent* entry = readdir(stream.get())) {
    const std::string_view name = entry->d_name;
    if (name != "." && name != "..") names.emplace_back(name);
    errno = 0;
  }
  if (errno != 0) return std::nullopt;
  return names;
}

std::vector<std::string> names_in(const std::string& path) {
  return list_directory(open_trusted_directory(path)).value_or(std::vector<std::string>{});
}

std::string read_start(const std::string& path, uid_t owner, std::size_t most) {
  const Fd file(open(path.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
  struct stat status {};
  if (fstat(file.get(), &status) != 0 || !S_ISREG(status.st_mode) || status.st_uid != owner)
    return "";
  std::string text(std::min(static_cast<std::size_t>(status.st_size), most), '\0');
  text.resize(
      static_cast<std::size_t>(std::max<ssize_t>(read(file.get(), text.data(), text.size()), 0)));
  return text;
}

std::optional<std::string> read_all(const Fd& file, std::size_t most) {
  if (!file) return std::nullopt;
  std::string text;
  std::array<char, 4096> block{};
  while (text.size() <= most) {
    const auto got = read(file.get(), block.data(), block.size());
    if (got == 0) return text;
    if (got < 0 && errno != EINTR) return std::nullopt;
    if (got > 0) text.append(block.data(), static_cast<std::size_t>(got));
  }
  errno = EFBIG;
  return std::nullopt;
}

std::optional<std::string> read_file(const std::string& path, std::size_t most) {
  return read_all(Fd(open(path.c_str(), O_RDONLY | O_CLOEXEC)), most);
}

}  // namespace shmcheck
