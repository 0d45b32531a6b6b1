#include <cmath>

#include "core/io/image_file.h"
#include "core/io/lut_file.h"
#include "tests/support/expect_error.h"
#include "tests/support/files.h"
#include "tests/support/patterns.h"

namespace isolume::test {
namespace {

class LutImage : public ::testing::Test {
 protected:
  // The identity cube of size 16 with `change` applied to each entry.
  template <class Change>
  static LutTable look(const Change& change) {
    Table entries = *identity_cube(16).cube.entries;
    for (size_t at = 0; at < entries.size(); at += 4) change(entries[at], entries[at + 1], entries[at + 2]);
    return {.cube = {.size = 16, .entries = std::make_shared<const Table>(entries)}};
  }

  TemporaryFolder folder;
  std::filesystem::path path = folder / "look.png";
};

TEST_F(LutImage, EntriesLieWhereEachLayoutPutsThem) {
  struct Case {
    const char* layout;
    int width, x, y;  // of the entry (1, 6, 9)
  };
  for (const auto& [layout, width, x, y] :
       {Case{"hald", 64, 33, 37}, {"grid", 64, 17, 38}, {"unreal", 256, 145, 6}, {"unity", 256, 145, 9}}) {
    write_lut(path, identity_cube(16), layout);
    const Image image = read(path).color;
    ASSERT_EQ(image.width(), width);
    EXPECT_EQ(image.sample(x, y, 0), 1 * 4369) << layout;
    EXPECT_EQ(image.sample(x, y, 1), 6 * 4369) << layout;
    EXPECT_EQ(image.sample(x, y, 2), 9 * 4369) << layout;
  }
}

TEST_F(LutImage, AutoFindsTheLayoutOfOrdinaryLooks) {
  const LutTable warm =
      look([](float& r, float& g, float& b) { r = std::sqrt(r), g = 0.8F * g + 0.1F * b, b *= b; });
  const LutTable grey =
      look([](float& r, float& g, float& b) { r = g = b = 0.2F * r + 0.7F * g + 0.1F * b; });
  for (const LutTable& lut : {identity_cube(16), warm, grey}) {
    for (const std::string layout : {"auto", "hald", "grid", "unreal", "unity"}) {
      write_lut(path, lut, layout);
      const LutTable found = read_lut(path);
      EXPECT_THAT(*found.cube.entries, ::testing::Pointwise(::testing::FloatNear(8e-6F), *lut.cube.entries));
      EXPECT_EQ(found.warnings.size(), layout.starts_with("un") ? 1U : 0U) << layout;
      EXPECT_TRUE(read_lut(path, layout).warnings.empty()) << layout;
    }
  }
}

TEST_F(LutImage, AutoDoesNotGuess) {
  write_lut(path, look([](float& r, float& g, float& b) { r = 1 - r, g = 1 - g, b = 1 - b; }), "unreal");
  EXPECT_ERROR(read_lut(path), "may be unreal or unity, and its colours do not show which; set 'layout'");
  write(path, {random_bits({64, 64, 3, Format::uint8})});
  EXPECT_ERROR(read_lut(path), "may be hald or grid");
  EXPECT_EQ(read_lut(path, "grid").cube.size, 16);
}

TEST_F(LutImage, WarnsOfALayoutThatLooksWrong) {
  write_lut(path, identity_cube(16), "grid");
  EXPECT_THAT(read_lut(path, "hald").warnings,
              ::testing::ElementsAre(::testing::HasSubstr("looks like grid")));
}

TEST_F(LutImage, WarnsOfAGridThatIsUpsideDown) {
  write_lut(path, identity_cube(16), "grid");
  const Image grid = read(path).color;
  write(path, {Image(grid.shape(), grid.row(63), -grid.row_stride())});
  EXPECT_THAT(read_lut(path, "grid").warnings, ::testing::ElementsAre(::testing::HasSubstr("upside down")));
}

TEST_F(LutImage, RefusesWhatDoesNotFit) {
  write(path, {random_bits({30, 20, 3, Format::uint8})});
  EXPECT_ERROR(read_lut(path), "look.png: a 30x20 image is no LUT");
  write_lut(path, identity_cube(5));
  EXPECT_ERROR(read_lut(path, "hald"), "a 25x5 image cannot have the layout hald");
  EXPECT_ERROR(read_lut(path, "halt"), "did you mean 'hald'");
  EXPECT_ERROR(write_lut(path, identity_cube(33), "hald"), "square number");
  EXPECT_ERROR(write_lut(path, look([](float& r, float&, float&) { r *= 2; })), "reaches 2; write a .cube");
  LutTable wide = identity_cube(4);
  wide.cube.domain_max[1] = 2;
  EXPECT_ERROR(write_lut(path, wide), "another domain");
}

}  // namespace
}  // namespace isolume::test
