#include "support/files.hpp"

#include <gtest/gtest.h>
#include <unistd.h>

#include <fstream>

namespace ew {
namespace {

namespace fs = std::filesystem;

class Files : public testing::Test {
 protected:
  void SetUp() override { fs::create_directory(folder); }
  void TearDown() override { fs::remove_all(folder); }

  const fs::path folder = testing::TempDir() + "ew-files-" + std::to_string(getpid());
};

TEST_F(Files, AReplacedFileKeepsItsLinkAndItsPermissions) {
  constexpr fs::perms kPrivate = fs::perms::owner_read | fs::perms::owner_write;
  ASSERT_TRUE(write_file(folder / "real", {"old"}));
  fs::permissions(folder / "real", kPrivate);
  fs::create_symlink("real", folder / "link");

  ASSERT_TRUE(write_file(folder / "link", {"ne", "w"}));
  std::string text;
  std::ifstream(folder / "real") >> text;
  EXPECT_EQ(text, "new");
  EXPECT_TRUE(fs::is_symlink(folder / "link"));
  EXPECT_EQ(fs::status(folder / "real").permissions(), kPrivate);
  EXPECT_EQ(std::distance(fs::directory_iterator(folder), {}), 2);
}

TEST_F(Files, ImpossiblePathsAreRefusedAhead) {
  ASSERT_TRUE(write_file(folder / "file", {}));
  for (const fs::path& path : {folder, folder / "gone/x", folder / "file/x", fs::path()}) {
    EXPECT_FALSE(check_writable(path)) << path;
  }
}

}  // namespace
}  // namespace ew
