// A host whose state, /dev/shm and disk are plain directories.
#pragma once

#include <unistd.h>

#include "store/shm_store.hpp"
#include "tests/unit/support.hpp"

namespace shmcheck {

class FakeShm : public ShmMount {
 public:
  using ShmMount::ShmMount;

  FileSystem read() const override {
    Bytes used = 0;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(path())) {
      if (entry.is_regular_file() && !entry.is_symlink()) used += entry.file_size();
    }
    return tmpfs(size, std::min(used, size));
  }
  void remount(const std::string& option) const override {
    size = std::stoull(option.substr(option.find('=') + 1));
  }

  mutable Bytes size = 64 * MiB;
};

class FakeHost : public ScratchDirectory {
 protected:
  void SetUp() override {
    ScratchDirectory::SetUp();
    for (const char* name : {"shm", "disk"}) std::filesystem::create_directory(path(name));
    ledger.emplace(
        Ledger::create([](const std::string& /*line*/) {}, real_path(path("")) + "/state"));
    shm.emplace(real_path(path("shm")));
  }
  Host host() const { return {*ledger, *shm}; }
  bool exists(const std::string& name) const { return std::filesystem::exists(path(name)); }

  std::optional<Ledger> ledger;
  std::optional<FakeShm> shm;
};

}  // namespace shmcheck
