#include "core/io/file.h"

#include <sys/resource.h>

#include <csignal>
#include "tests/support/expect_error.h"
#include "tests/support/files.h"
#include "tests/support/patterns.h"

namespace isolume::test {
namespace {

namespace fs = std::filesystem;

ptrdiff_t count_entries(const fs::path& folder) {
  return std::distance(fs::recursive_directory_iterator(folder), {});
}

// While it lives, a write past 1000 bytes fails as it would on a full disk.
class SmallDisk {
 public:
  SmallDisk() : handler_(std::signal(SIGXFSZ, SIG_IGN)) {
    getrlimit(RLIMIT_FSIZE, &old_);
    const rlimit small{1000, old_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &small);
  }
  ~SmallDisk() {
    setrlimit(RLIMIT_FSIZE, &old_);
    std::signal(SIGXFSZ, handler_);
  }

 private:
  void (*handler_)(int);
  rlimit old_{};
};

TEST(File, MakesFoldersAndLeavesOnlyTheFile) {
  const TemporaryFolder folder;
  const std::string bytes = std::string(50000, '\0') + "end";
  write_file(folder / "a/b/c.bin", bytes);
  EXPECT_TRUE(read_file(folder / "a/b/c.bin") == bytes);
  EXPECT_EQ(count_entries(folder.path()), 3);
}

TEST(File, AFailedWriteChangesNothing) {
  const TemporaryFolder folder;
  const fs::path old = folder.put("old.png", "old");
  for (const size_t size : {2000, 200000}) {  // fails on closing, and on writing
    for (const fs::path& path : {old, folder / "new/folder/a.png"}) {
      const std::string message = error_of([&] {
        const SmallDisk disk;
        write_file(path, std::string(size, 'x'));
      });
      EXPECT_EQ(message, path.string() + ": cannot write it: File too large");
    }
  }
  EXPECT_EQ(read_file(old), "old");
  EXPECT_EQ(count_entries(folder.path()), 1);
}

TEST(File, FollowsLinksAndKeepsPermissions) {
  const TemporaryFolder folder;
  fs::create_symlink("target", folder / "link");
  write_file(folder / "link", "one");
  fs::permissions(folder / "target", fs::perms{0640});
  write_file(folder / "link", "two");
  EXPECT_TRUE(fs::is_symlink(folder / "link"));
  EXPECT_EQ(read_file(folder / "target"), "two");
  EXPECT_EQ(fs::status(folder / "target").permissions(), fs::perms{0640});
}

TEST(File, ErrorsNameTheFileAndTheCause) {
  const TemporaryFolder folder;
  fs::create_symlink("loop", folder / "loop");
  EXPECT_ERROR(write_file(folder / "loop", "x"), "loop: cannot write it: Too many levels");
  EXPECT_ERROR(write_file(folder.path(), "x"), "Is a directory");
  EXPECT_ERROR(write_file(folder.put("plain", "") / "a", "x"), "Not a directory");
  EXPECT_ERROR(read_file(folder / "absent"), "absent: cannot read it: No such file");
  EXPECT_ERROR(read_file(folder.path()), "Is a directory");
}

}  // namespace
}  // namespace isolume::test
