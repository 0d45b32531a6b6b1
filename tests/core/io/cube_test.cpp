#include "core/io/cube.h"

#include <fmt/core.h>

#include "core/io/lut_file.h"
#include "tests/support/expect_error.h"
#include "tests/support/files.h"
#include "tests/support/patterns.h"

namespace isolume::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

const std::string kCubeRows = "0 0 0\n1 0 0\n0 1 0\n1 1 0\n0 0 1\n1 0 1\n0 1 1\n1 1 1\n";
const std::string kCurveRows = "0 0 0\n1 2 3\n";

void expect_same_part(const LutPart& actual, const LutPart& expected) {
  ASSERT_EQ(actual.size, expected.size);
  EXPECT_EQ(actual.domain_min, expected.domain_min);
  EXPECT_EQ(actual.domain_max, expected.domain_max);
  EXPECT_TRUE(actual.size == 0 || *actual.entries == *expected.entries);
}

TEST(Cube, RedVariesFastest) {
  expect_same_part(parse_cube("LUT_3D_SIZE 2\n" + kCubeRows).cube, identity_cube(2).cube);
}

TEST(Cube, ReadsTheWaysPeopleWriteIt) {
  for (const char* text :
       {"LUT_1D_SIZE 2\r\n-0.5 0 0\r\n1 2 300\r\n", "LUT_1D_SIZE 2\r-0.5 0 0\r1 2 300",
        "\xef\xbb\xbflut_1d_size\t2\n\n\t-.5\t+0 0. \n# \xce\xb3\n \n1e0 +2 3E+2 # white\n\n",
        "-5e-1 0 1e-60\n1 2 300\nLut_1D_Size 2\nLUT_1D_SIZE 2 # again\n"}) {
    EXPECT_THAT(*parse_cube(text).curves.entries, ElementsAre(-0.5, 0, 0, 0, 1, 2, 300, 0)) << text;
  }
}

TEST(Cube, KeepsTheFirstTitleAndTheComments) {
  const std::string table = "LUT_1D_SIZE 2\n" + kCurveRows;
  const LutTable lut = parse_cube("# one\nTITLE \"Look #1\"\ntitle second\n#two\n" + table);
  EXPECT_EQ(lut.title, "Look #1");
  EXPECT_EQ(lut.comments, "one\ntwo");
  EXPECT_EQ(parse_cube("TITLE 1 2 3\n" + table).title, "1 2 3");
}

TEST(Cube, DomainsGoToTheRightTable) {
  const LutPart adobe = parse_cube("DOMAIN_MAX 1 2 3\nLUT_3D_SIZE 2\nDOMAIN_MIN -1 0 1\n" + kCubeRows).cube;
  EXPECT_THAT(adobe.domain_min, ElementsAre(-1, 0, 1));
  EXPECT_THAT(adobe.domain_max, ElementsAre(1, 2, 3));
  const LutTable resolve =
      parse_cube("LUT_3D_SIZE 2\nLUT_3D_INPUT_RANGE 0 4\nLUT_1D_SIZE 2\nLUT_1D_INPUT_RANGE -1 3\n" +
                 kCurveRows + kCubeRows);
  EXPECT_THAT(*resolve.curves.entries, ElementsAre(0, 0, 0, 0, 1, 2, 3, 0));
  EXPECT_EQ(*resolve.cube.entries, *identity_cube(2).cube.entries);
  EXPECT_THAT(resolve.curves.domain_min, ElementsAre(-1, -1, -1));
  EXPECT_THAT(resolve.cube.domain_max, ElementsAre(4, 4, 4));
  EXPECT_THAT(parse_cube("LUT_3D_SIZE 2\nLUT_1D_INPUT_RANGE -1 3\n" + kCubeRows).cube.domain_max,
              ElementsAre(3, 3, 3));
}

TEST(Cube, VideoRangeBecomesFullRange) {
  const LutPart in = parse_cube("LUT_IN_VIDEO_RANGE\nLUT_3D_SIZE 2\n" + kCubeRows).cube;
  EXPECT_DOUBLE_EQ((0 - in.domain_min[0]) / (in.domain_max[0] - in.domain_min[0]), 64 / 1023.0);
  EXPECT_DOUBLE_EQ((1 - in.domain_min[0]) / (in.domain_max[0] - in.domain_min[0]), 940 / 1023.0);
  const LutTable out = parse_cube(
      fmt::format("LUT_OUT_VIDEO_RANGE\nLUT_1D_SIZE 2\n{} 0 0\n{} 1 1\n", 64 / 1023.0, 940 / 1023.0));
  EXPECT_NEAR(out.curves.entries->at(0), 0, 1e-7);
  EXPECT_NEAR(out.curves.entries->at(4), 1, 2e-7);
}

TEST(Cube, ErrorsGiveTheLineAndTheCause) {
  const std::string start = "LUT_1D_SIZE 2\r\n0 0 0\r\n";
  EXPECT_ERROR(parse_cube(start), "line 2: too few rows: LUT_1D_SIZE 2 needs 2, and the file has 1");
  EXPECT_ERROR(parse_cube(start + kCubeRows), "line 4: too many rows");
  EXPECT_ERROR(parse_cube(start + "nan 1 1"), "line 3: 'nan' is not a finite number");
  EXPECT_ERROR(parse_cube(start + "1 1 1e99"), "line 3: '1e99' is not a finite number");
  EXPECT_ERROR(parse_cube(start + "0,5 1 1"), "line 3: '0,5' has a comma");
  EXPECT_ERROR(parse_cube(start + "1 1\n1"), "line 3: a row has 3 numbers, not 2");
  EXPECT_ERROR(parse_cube(start + "1 1 1 1"), "line 3: a row has 3 numbers, not 4");
  EXPECT_ERROR(parse_cube(start + "1 1-1"), "line 3: '1-1' is not a number");
  EXPECT_ERROR(parse_cube(start + "GAMMA 2"), "line 3: 'GAMMA' is not a .cube keyword");
  EXPECT_ERROR(parse_cube(start + "LUT_1D_SIZE 3"), "line 3: LUT_1D_SIZE differs from the one on line 1");
  EXPECT_ERROR(parse_cube(start + "1 1 1\nDOMAIN_MIN 0 1 0"), "line 4: the domain must rise");
  EXPECT_ERROR(parse_cube(start + "1 1 1\nDOMAIN_MAX 2 2 2\nLUT_1D_INPUT_RANGE 0 3"), "disagree");
  EXPECT_ERROR(parse_cube("LUT_3D_SIZE 2\n" + kCubeRows + start), "line 10: the 1D table must come before");
  EXPECT_ERROR(parse_cube(kCubeRows), "no LUT_3D_SIZE");
  EXPECT_ERROR(parse_cube("\xff\xfeL"), "UTF-16");
}

TEST(Cube, RefusesSizesPastTheLimits) {
  EXPECT_ERROR(parse_cube("LUT_3D_SIZE 257\n"), "line 1: LUT_3D_SIZE is a whole number from 2 to 256");
  EXPECT_ERROR(parse_cube("LUT_1D_SIZE 1048577\n"), "from 2 to 1048576");
  EXPECT_ERROR(parse_cube("LUT_3D_SIZE 256\n0 0 0\n"), "needs 16777216, and the file has 1");
}

TEST(Cube, WhatIsWrittenComesBackExactly) {
  const TemporaryFolder folder;
  const LutPart curves{
      2, {-0.1, 0, 1}, {1, 2, 3}, std::make_shared<Table>(Table{1e-45F, -0.1F, 0x1p32F, 0, 1, 2, 3, 0})};
  for (const LutTable& lut :
       {identity_cube(7), LutTable{.curves = curves, .title = "A \"b\"\nc", .comments = "d\ne"},
        LutTable{curves, identity_cube(3).cube}}) {
    write_lut(folder / "look.CUBE", lut);
    const LutTable again = read_lut(folder / "look.CUBE");
    expect_same_part(again.curves, lut.curves);
    expect_same_part(again.cube, lut.cube);
    EXPECT_EQ(again.comments, lut.comments);
    EXPECT_THAT(again.warnings, IsEmpty());
  }
}

TEST(Cube, WarnsOfAxesInTheOtherOrder) {
  const TemporaryFolder folder;
  const auto path =
      folder.put("a.cube", "LUT_3D_SIZE 2\n0 0 0\n0 0 1\n0 1 0\n0 1 1\n1 0 0\n1 0 1\n1 1 0\n1 1 1\n");
  EXPECT_THAT(read_lut(path).warnings, ElementsAre(HasSubstr("a.cube: red and blue come out exchanged")));
}

TEST(Cube, FileErrorsNameTheFile) {
  const TemporaryFolder folder;
  EXPECT_ERROR(read_lut(folder.put("a.cube", "\nLUT_3D_SIZE x")), "a.cube: line 2:");
  EXPECT_ERROR(read_lut(folder.put("a.3dl", "0 64")), "a.3dl: a LUT is read from a .cube or a PNG");
  EXPECT_ERROR(write_lut(folder / "a.3dl", identity_cube(2)), "a.3dl: a LUT is written as .cube or .png");
}

}  // namespace
}  // namespace isolume::test
