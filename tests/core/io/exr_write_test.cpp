#include <ImfInputFile.h>
#include <ImfStandardAttributes.h>
#include <tbb/task_arena.h>

#include "core/io/file.h"
#include "core/io/image_file.h"
#include "tests/support/expect_error.h"
#include "tests/support/files.h"
#include "tests/support/patterns.h"

namespace isolume::test {
namespace {

Frame through_exr(const Picture& picture) {
  const TemporaryFolder folder;
  write(folder / "out.EXR", picture);
  return read(folder / "out.EXR");
}

TEST(ExrWrite, EveryShapeComesBackWithTheSameBits) {
  for (const Format format : {Format::float32, Format::half, Format::uint32}) {
    for (int channels = 1; channels <= 4; ++channels) {
      const Image image = random_bits({37, 35, channels, format});
      EXPECT_TRUE(same_bits(through_exr({image}).color, image));
      EXPECT_TRUE(same_bits(through_exr({image, ColorTag{}}).color, image));
    }
  }
}

TEST(ExrWrite, WidensThePackedFormats) {
  for (const Format format : {Format::rgb9e5, Format::r11g11b10}) {
    const Image image = random_bits({9, 7, 3, format});
    EXPECT_TRUE(same_bits(through_exr({image}).color, image.to_float()));
  }
}

TEST(ExrWrite, TakesRowsAnyDistanceApart) {
  const Image whole = random_bits({8, 6, 3, Format::half});
  const Image flipped({5, 6, 3, Format::half}, whole.row(5), -whole.row_stride());
  EXPECT_TRUE(same_bits(through_exr({flipped, {}, {3, 4}}).color, flipped));
}

TEST(ExrWrite, KeepsTheTagAndPlacement) {
  const Image image = random_bits({4, 3, 4, Format::float32});
  const Placement placement{-7, 12, 2};
  for (const ColorTag& tag :
       {tag_for(parse_space("acescg", Transfer::linear)), tag_for(parse_space("pq", Transfer::linear)),
        tag_for(parse_space("0.7,0.3,0.2,0.7,0.1,0.05,0.31,0.33", Transfer::linear)),
        ColorTag{.light = Light::display, .hdr = true}, ColorTag{.alpha = Alpha::straight}}) {
    const Frame frame = through_exr({image, tag, placement});
    EXPECT_EQ(frame.tag, tag) << describe(tag);
    EXPECT_EQ(frame.placement, placement);
    EXPECT_TRUE(same_bits(frame.color, image));
  }
}

TEST(ExrWrite, UsesTheStandardAttributes) {
  const TemporaryFolder folder;
  write(folder / "a.exr",
        {random_bits({4, 3, 3, Format::half}), tag_for(parse_space("rec2020", Transfer::linear)), {5, -6}});
  const Imf::InputFile file((folder / "a.exr").c_str());
  EXPECT_EQ(Imf::chromaticities(file.header()).red, Imath::V2f(0.708F, 0.292F));
  EXPECT_EQ(file.header().displayWindow(), Imath::Box2i({5, -6}, {8, -4}));
  EXPECT_EQ(file.header().dataWindow(), file.header().displayWindow());
  EXPECT_EQ(file.header().findTypedAttribute<Imf::StringAttribute>("isolume:tag"), nullptr);
}

TEST(ImageWrite, BytesDoNotDependOnTheThreadCount) {
  const TemporaryFolder folder;
  for (const auto& [name, format] : {std::pair{"a.exr", Format::half}, {"a.png", Format::uint8}}) {
    const Image image = random_bits({500, 600, 3, format});
    for (size_t at = 0; at < image.shape().bytes(); ++at) image.row<uint8_t>(0)[at] &= 3;
    const auto path = folder / name;
    const auto bytes_with = [&](int threads) {
      tbb::task_arena(threads).execute([&] { write(path, {image}); });
      return read_file(path);
    };
    EXPECT_TRUE(bytes_with(1) == bytes_with(tbb::task_arena::automatic)) << name;
  }
}

TEST(ImageWrite, AFormatThatCannotHoldThePictureNamesTheFix) {
  EXPECT_ERROR(check_writable("a.png", {2, 2, 3, Format::float32}, ColorTag{}), "Encode(bits=8)");
  EXPECT_ERROR(check_writable("a.png", {2, 2, 1, Format::float32}, {}), "Colormap");
  EXPECT_ERROR(check_writable("a.png", {2, 2, 2, Format::uint8}, {}), "not 2 channels");
  EXPECT_ERROR(check_writable("a.exr", {2, 2, 3, Format::uint8}, ColorTag{}), "Encode(bits=32)");
  EXPECT_ERROR(check_writable("a.jpg", {2, 2, 3, Format::uint8}, {}),
               "a.jpg: a picture is written as .png or .exr");
  EXPECT_ERROR(write("a.png", {}), "a.png: the picture has no pixels");
}

}  // namespace
}  // namespace isolume::test
