#include <cmath>

#include "core/color/matrix.h"
#include "core/io/image_file.h"
#include "core/io/lut_file.h"
#include "tests/support/expect_error.h"
#include "tests/support/files.h"
#include "tests/support/patterns.h"

namespace isolume::test {
namespace {

// The mean of each channel's difference, in Rec.709.
double mean_difference(const Frame& rec709, const Frame& other) {
  const Matrix3 convert = rgb_to_rgb(other.tag.space.primaries, rec709.tag.space.primaries);
  const std::vector<float> expected = samples_of(rec709.color);
  const std::vector<float> stored = samples_of(other.color);
  double sum = 0;
  for (size_t at = 0; at < stored.size(); at += 3) {
    const Vector3 color = convert * Vector3{stored[at], stored[at + 1], stored[at + 2]};
    for (size_t channel = 0; channel < 3; ++channel)
      sum += std::abs(color[channel] - expected.at(at + channel));
  }
  return sum / static_cast<double>(stored.size());
}

TEST_F(SampleFiles, EveryFlatImageIsAValidFrameAndSurvivesWriting) {
  const TemporaryFolder folder;
  int count = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(sample(""))) {
    if (entry.path().extension() != ".exr" || entry.path().stem() == "v2_Trunks") continue;
    const Frame frame = read(entry.path());
    frame.check();
    write(folder / "copy.exr", {frame.color, frame.tag, frame.placement});
    EXPECT_TRUE(same_bits(read(folder / "copy.exr").color, frame.color)) << entry.path();
    ++count;
  }
  EXPECT_GE(count, 30);
  EXPECT_ERROR(read(sample("exr/v2_Trunks.exr")), "deep");
}

TEST_F(SampleFiles, Rec709AndXyzShowTheSamePicture) {
  const Frame rec709 = read(sample("exr/Chromaticities_Rec709.exr"));
  EXPECT_LT(mean_difference(rec709, read(sample("exr/Chromaticities_XYZ.exr"))), 5e-4);
  EXPECT_LT(mean_difference(rec709, read(sample("exr/Chromaticities_XYZ_YC.exr"))), 2e-2);
}

TEST_F(SampleFiles, StereoDepthGoesWithItsView) {
  const auto path = sample("gbuffer/beachball_multipart.exr");
  const Frame right = read(path);
  EXPECT_TRUE(same_bits(right.depth, read(path, {.layer = "depth_right"}).color));
  EXPECT_TRUE(same_bits(read(path, {.layer = "left"}).depth, read(path, {.layer = "depth_left"}).color));
  EXPECT_TRUE(right.velocity);
}

TEST_F(SampleFiles, BuffersAreFound) {
  const Frame blender = read(sample("gbuffer/blender_cycles_cube.exr"));
  EXPECT_EQ(blender.depth.sample(0, 0, 0), 1e10F);
  EXPECT_EQ(blender.normal.channels(), 3);
  const Frame photo = read(
      sample("gbuffer/cleargrasp0_color.jpg"),
      {.depth = sample("gbuffer/cleargrasp0_depth.exr"), .normal = sample("gbuffer/cleargrasp0_normal.exr")});
  EXPECT_EQ(photo.depth.shape(), (Shape{1920, 1080, 1, Format::half}));
  EXPECT_EQ(photo.normal.shape(), (Shape{1920, 1080, 3, Format::half}));
}

TEST_F(SampleFiles, EveryLutIsReadWithoutWarning) {
  for (const auto& entry : std::filesystem::directory_iterator(sample("lut"))) {
    EXPECT_THAT(read_lut(entry.path()).warnings, ::testing::IsEmpty());
  }
  EXPECT_EQ(*read_lut(sample("lut/hald4_identity.png")).cube.entries, *identity_cube(16).cube.entries);
  EXPECT_EQ(*read_lut(sample("lut/hald6_hefe.png")).cube.entries,
            *read_lut(sample("lut/hald6_hefe.png"), "hald").cube.entries);
}

// The file's first entry is the sRGB decoding of -1, so its one INPUT_RANGE line can only mean the cube.
TEST_F(SampleFiles, AStrayInputRangeDescribesTheCube) {
  const LutPart cube = read_lut(sample("lut/colour_resolve_srgb_eotf_3d.cube")).cube;
  EXPECT_NEAR(cube.entries->front(), cube.domain_min[0] / 12.92, 1e-6);
}

}  // namespace
}  // namespace isolume::test
