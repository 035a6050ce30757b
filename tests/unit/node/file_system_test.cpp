#include "node/file_system.hpp"

#include "tests/unit/support.hpp"

namespace shmcheck {

TEST(FileSystem, ParallelFileSystemsAreNetworks) {
  for (const unsigned long magic : {0x6969UL, 0x0BD00BD0UL, 0x47504653UL, 0x19830326UL, 0xC36400UL,
                                    0xFF534D42UL, 0x65735546UL}) {
    EXPECT_EQ(kind_of_magic(magic), FileSystemKind::network) << magic;
  }
  EXPECT_EQ(kind_of_magic(0xEF53), FileSystemKind::disk);
}

}  // namespace shmcheck
