#include "node/tree.hpp"

#include "tests/unit/support.hpp"

namespace shmcheck {

namespace fs = std::filesystem;

class Tree : public ScratchDirectory {
 protected:
  static bool all(const FileInfo& /*file*/) { return true; }
  Fd top() const { return open_trusted_directory(path("")); }
  const Deadline later = in(std::chrono::minutes(1));
};

TEST_F(Tree, RemovalFollowsNoLinkAndKeepsToItsGuardAndDeadline) {
  write("outside/file", "kept");
  write("job/a/b/file", "gone");
  fs::create_directory_symlink(path("outside"), path("job/a/link"));
  EXPECT_FALSE(remove_tree(
      top(), "job", [](const FileInfo& file) { return file.is_directory; }, later));
  EXPECT_FALSE(remove_tree(top(), "job", all, in({})));
  EXPECT_TRUE(fs::exists(path("job/a/b/file")));
  EXPECT_TRUE(remove_tree(top(), "job", all, later));
  EXPECT_FALSE(fs::exists(path("job")));
  EXPECT_TRUE(fs::exists(path("outside/file")));
}

TEST_F(Tree, RemovalStopsWhereADirectoryIsMovedFromUnderIt) {
  for (const char* name : {"job/a/file", "job/b/file", "outside/a/file", "outside/b/file"})
    write(name, "x");
  bool has_moved = false;
  const auto move_once_inside = [&](const FileInfo& file) {
    if (file.is_directory || std::exchange(has_moved, true)) return true;
    fs::rename(path("job/a"), path("outside/c"));
    fs::rename(path("job/b"), path("outside/d"));
    return true;
  };
  remove_tree(top(), "job", move_once_inside, later);
  EXPECT_TRUE(fs::exists(path("outside/a/file")) && fs::exists(path("outside/b/file")));
  EXPECT_TRUE(fs::exists(path("outside/c/file")) || fs::exists(path("outside/d/file")));
}

}  // namespace shmcheck
