#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

#include "model/environment.hpp"
#include "model/job_option.hpp"
#include "model/node.hpp"
#include "model/time.hpp"

namespace shmcheck {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

template <class T>
std::string refusal(const Result<T>& result) {
  return result ? "accepted" : result.error();
}

inline JobOption option(std::string_view text) { return parse_job_option(text).value(); }

inline Time at(int seconds) { return Time(std::chrono::seconds(seconds)); }

inline FileSystem tmpfs(Bytes size, Bytes used = 0) {
  return {FileSystemKind::memory, size, size - used};
}
inline FileSystem disk(Bytes size, Bytes used = 0) {
  return {FileSystemKind::disk, size, size - used};
}

/// With a /dev/shm of 64 MiB and a disk of 512 MiB.
inline Node small_node() {
  return {.total_memory = 64 * GiB,
          .free_memory = 60 * GiB,
          .shm = tmpfs(64 * MiB),
          .ceiling = 64 * GiB,
          .disk = disk(512 * MiB)};
}

class FakeEnvironment {
 public:
  FakeEnvironment(std::initializer_list<std::string> entries) : entries_(entries) {}

  void set(const std::string& name, const std::optional<std::string>& value) {
    std::erase_if(entries_, [&](const auto& entry) { return entry.starts_with(name + "="); });
    if (value) entries_.push_back(name + "=" + *value);
  }
  const std::vector<std::string>& entries() const { return entries_; }

  Environment view() {
    pointers_.clear();
    for (const auto& entry : entries_) pointers_.push_back(entry.c_str());
    pointers_.push_back(nullptr);
    return Environment(pointers_.data());
  }

 private:
  std::vector<std::string> entries_;
  std::vector<const char*> pointers_;
};

class ScratchDirectory : public testing::Test {
 protected:
  void SetUp() override { ASSERT_NE(mkdtemp(root_.data()), nullptr); }
  void TearDown() override { std::filesystem::remove_all(root_); }

  std::string path(const std::string& name) const { return root_ + "/" + name; }
  std::string write(const std::string& name, std::string_view text) const {
    std::filesystem::create_directories(std::filesystem::path(path(name)).parent_path());
    std::ofstream(path(name)) << text;
    return path(name);
  }

 private:
  std::string root_ = testing::TempDir() + "shmcheck-unit.XXXXXX";
};

}  // namespace shmcheck
