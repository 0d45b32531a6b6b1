// Files for tests: a folder that cleans up after itself, and the public sample files.
#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>

namespace isolume::test {

class TemporaryFolder {
 public:
  TemporaryFolder() {
    std::string name = std::filesystem::temp_directory_path() / "isolume-test-XXXXXX";
    if (::mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make " + name);
    path_ = name;
  }
  ~TemporaryFolder() { std::filesystem::remove_all(path_); }
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(std::string_view name) const { return path_ / name; }

  // Makes a file that holds `bytes`.
  std::filesystem::path put(std::string_view name, std::string_view bytes) const {
    std::ofstream(path_ / name, std::ios::binary) << bytes;
    return path_ / name;
  }

 private:
  std::filesystem::path path_;
};

// A fixture for tests that read the folder named by ISOLUME_TEST_DATA. They are skipped if it is not set.
class SampleFiles : public ::testing::Test {
 protected:
  void SetUp() override {
    const char* folder = std::getenv("ISOLUME_TEST_DATA");
    if (folder == nullptr || *folder == '\0') GTEST_SKIP() << "ISOLUME_TEST_DATA is not set";
    folder_ = folder;
  }
  std::filesystem::path sample(std::string_view name) const { return folder_ / name; }

 private:
  std::filesystem::path folder_;
};

}  // namespace isolume::test
