#include "gpu/shader_cache.h"

#include <sys/stat.h>

#include <future>

#include "core/io/file.h"
#include "tests/support/files.h"

namespace isolume::test {
namespace {

const std::string kSource =
    "#version 450\nlayout(local_size_x = 1) in;\nlayout(binding = 0) buffer B { float v[]; };\n"
    "void main() { v[0] = v[1] * v[2] + v[3]; }\n";

ino_t identity_of(const std::filesystem::path& path) {
  struct stat status {};
  stat(path.c_str(), &status);
  return status.st_ino;
}

TEST(ShaderCache, ReusesAGoodEntryAndReplacesADamagedOne) {
  const TemporaryFolder folder;
  const Spirv expected = compile_shader(kSource, {}, Math::exact);
  EXPECT_EQ(gpu::cached_shader(kSource, Math::exact, folder.path()), expected);
  const std::filesystem::path path = *std::filesystem::directory_iterator(folder.path());
  const std::string good = read_file(path);
  const ino_t first = identity_of(path);
  EXPECT_EQ(gpu::cached_shader(kSource, Math::exact, folder.path()), expected);
  EXPECT_EQ(identity_of(path), first);

  std::string flipped = good;
  flipped[good.size() - 30] ^= 1;
  for (const std::string& damaged : {flipped, good.substr(0, good.size() - 4), std::string(), "x" + good}) {
    write_file(path, damaged);
    EXPECT_EQ(gpu::cached_shader(kSource, Math::exact, folder.path()), expected);
    EXPECT_EQ(read_file(path), good);
  }
  EXPECT_NE(gpu::cached_shader(kSource, Math::native, folder.path()), expected);
}

TEST(ShaderCache, WorksUnderConcurrentUseAndWithoutAFolder) {
  const TemporaryFolder folder;
  const Spirv expected = compile_shader(kSource, {}, Math::exact);
  std::vector<std::future<Spirv>> runs(6);
  for (auto& run : runs)
    run = std::async(std::launch::async, gpu::cached_shader, kSource, Math::exact, folder / "new");
  for (auto& run : runs) EXPECT_EQ(run.get(), expected);
  EXPECT_EQ(gpu::cached_shader(kSource, Math::exact, folder.put("a file", "") / "below"), expected);
}

}  // namespace
}  // namespace isolume::test
