#include "core/io/plain_formats.h"

#include <stb_image_write.h>

#include <algorithm>

#include "core/io/image_file.h"
#include "tests/support/expect_error.h"
#include "tests/support/files.h"
#include "tests/support/patterns.h"

namespace isolume::test {
namespace {

using ::testing::ElementsAre;
using namespace std::string_literals;

void append_to_string(void* text, void* data, int size) {
  static_cast<std::string*>(text)->append(static_cast<const char*>(data), static_cast<size_t>(size));
}

std::string float_bytes(const std::vector<float>& values, bool big_endian = false) {
  std::string bytes(reinterpret_cast<const char*>(values.data()), 4 * values.size());
  for (auto at = bytes.begin(); big_endian && at != bytes.end(); at += 4) std::reverse(at, at + 4);
  return bytes;
}

TEST(Pfm, ReadsBothByteOrdersBottomRowFirst) {
  const std::vector<float> values{1, 2, 3, 4, 5, 6};
  EXPECT_THAT(samples_of(decode_pfm("PF\n1 2\n-1.0\n" + float_bytes(values)).color),
              ElementsAre(4, 5, 6, 1, 2, 3));
  EXPECT_THAT(samples_of(decode_pfm("Pf\n2\n3\n1\n" + float_bytes(values, true)).color),
              ElementsAre(5, 6, 3, 4, 1, 2));
}

TEST(Pfm, TellsLineEndsFromPixels) {
  const std::string pixel = "\n \x80\x3f";
  for (const char* header :
       {"Pf\n1 1\n-1\n", "Pf\r\n1 1\r\n-1\r\n", "Pf\n# made by hand\n1 1 -1 ", "Pf 1 1 -1 \n"}) {
    EXPECT_EQ(decode_pfm(header + pixel).color.row<uint32_t>(0)[0], 0x3f80200aU) << header;
  }
}

TEST(Pfm, RefusesDamage) {
  EXPECT_ERROR(decode_pfm("PF\n16384 16384\n-1\n0000"), "promises 16384x16384 RGB float32");
  EXPECT_ERROR(decode_pfm("Pf\n1 1\n-1\n00000000"), "(4 bytes), but the file holds 8");
  EXPECT_ERROR(decode_pfm("PF\n4294967297 1\n-1\n"), "the limit is 32768");
  EXPECT_ERROR(decode_pfm("PF\n-1 1\n-1\n"), "empty");
  EXPECT_ERROR(decode_pfm("PF\n1.5 1\n-1\n"), "width is '1.5'");
  EXPECT_ERROR(decode_pfm("Pf\n1 1\nnan\n0000"), "scale is 'nan'");
  EXPECT_ERROR(decode_pfm("Pf\n1 1\n-1"), "the file holds 0");
}

TEST(Radiance, ReadsWhatAnotherProgramWrites) {
  for (const int width : {5, 300}) {  // whole pixels, and planes with runs
    std::vector<float> values;
    for (int at = 0; at < 2 * width; ++at)
      values.insert(values.end(), {static_cast<float>(at % 100 * 4), 512, at < 9 ? 0.0F : 8});
    std::string file;
    stbi_write_hdr_to_func(append_to_string, &file, width, 2, 3, values.data());
    const TemporaryFolder folder;
    EXPECT_EQ(samples_of(read(folder.put("a.hdr", file)).color), values);
    for (size_t size = 2; size < file.size(); ++size)
      EXPECT_THROW(decode_radiance(file.substr(0, size)), Error);
  }
}

TEST(Radiance, TurnsEveryOrientationUpright) {
  const auto reds = [](const std::string& size_line) {
    std::string file = "#?RGBE\n\n" + size_line + "\n";
    for (char red = 1; red <= 4; ++red) file += std::string{red, 0, 0, '\x88'};
    std::vector<float> values = samples_of(decode_radiance(file).color);
    std::erase(values, 0);
    return values;
  };
  EXPECT_THAT(reds("-Y 2 +X 2"), ElementsAre(1, 2, 3, 4));
  EXPECT_THAT(reds("+Y 2 +X 2"), ElementsAre(3, 4, 1, 2));
  EXPECT_THAT(reds("-Y 2 -X 2"), ElementsAre(2, 1, 4, 3));
  EXPECT_THAT(reds("+X 2 +Y 2"), ElementsAre(2, 4, 1, 3));
}

TEST(Radiance, ReadsOldRunsAndColorSpaces) {
  const Frame frame = decode_radiance("#?RADIANCE\nFORMAT=32-bit_rle_xyze\n\n-Y 1 +X 3\n\2\4\6\x87\1\1\1\2");
  EXPECT_THAT(samples_of(frame.color), ElementsAre(1, 2, 3, 1, 2, 3, 1, 2, 3));
  EXPECT_EQ(space_name(frame.tag.space), "linear/xyz");
  const std::string wide =
      "#?RADIANCE\nPRIMARIES= .708 .292 .17 .797 .131 .046 .3127 .329\n\n-Y 1 +X 1\nabcd";
  EXPECT_EQ(space_name(decode_radiance(wide).tag.space), "linear/rec2020");
}

TEST(Radiance, RefusesDamage) {
  EXPECT_ERROR(decode_radiance("#?RADIANCE\n\n-Y 16384 +X 16384\nabcd"), "promises more");
  EXPECT_ERROR(decode_radiance("#?RADIANCE\n\n-Y 40000 +X 1\nabcd"), "the limit is 32768");
  EXPECT_ERROR(decode_radiance("#?RADIANCE\n\n-Y 1 +X 8\n\2\2\0\10\x89z"s), "a run does not fit");
  EXPECT_ERROR(decode_radiance("#?RADIANCE\n\n-Y 1 +Y 1\nabcd"), "one axis twice");
}

// 32x16 and black, with a white top left corner.
std::string corner_jpeg(int quality = 95) {
  std::vector<uint8_t> pixels(32 * 16);
  for (int y = 0; y < 8; ++y) std::fill_n(&pixels[32 * y], 8, 255);
  std::string file;
  stbi_write_jpg_to_func(append_to_string, &file, 32, 16, 1, pixels.data(), quality);
  return file;
}

TEST(Jpeg, IsDisplayReferredSrgb) {
  const TemporaryFolder folder;
  for (const int quality : {50, 95}) {  // with and without subsampled chroma
    const Frame frame = read(folder.put("a.jpg", corner_jpeg(quality)));
    EXPECT_EQ(frame.color.shape(), (Shape{32, 16, 3, Format::uint8}));
    EXPECT_EQ(describe(frame.tag), "display-referred srgb/rec709");
  }
}

TEST(Jpeg, FollowsTheExifOrientation) {
  // Where each orientation puts the stored top left corner: 1 for right, 2 for bottom.
  constexpr std::array kCorners{0, 1, 3, 2, 0, 1, 3, 2};
  for (char orientation = 1; orientation <= 8; ++orientation) {
    for (const std::string& tiff : {"MM\0*\0\0\0\10\0\1\1\x12\0\3\0\0\0\1\0"s + orientation + "\0\0"s,
                                    "II*\0\10\0\0\0\1\0\x12\1\3\0\1\0\0\0"s + orientation + "\0\0\0"s}) {
      const Image image = decode_jpeg(corner_jpeg().insert(2, "\xff\xe1\0\x1e"s + "Exif\0\0"s + tiff)).color;
      EXPECT_EQ(image.width(), orientation < 5 ? 32 : 16);
      const int corner = kCorners[orientation - 1];
      EXPECT_GT(image.sample(corner & 1 ? image.width() - 1 : 0, corner & 2 ? image.height() - 1 : 0, 0),
                240);
    }
  }
}

TEST(Jpeg, RefusesDamage) {
  const std::string whole = corner_jpeg();
  const size_t size_at = whole.find("\xff\xc0") + 5;
  EXPECT_ERROR(decode_jpeg(std::string(whole).replace(size_at, 4, "\x40\0\x40\0"s)), "promises more");
  EXPECT_ERROR(decode_jpeg(std::string(whole).replace(size_at, 4, "\0\x18\0\x20"s)), "promises more");
  EXPECT_ERROR(decode_jpeg(std::string(whole).replace(size_at, 4, "\xff\xff\xff\xff")), "the limit is 32768");
  for (size_t size = 3; size < whole.size(); ++size)
    EXPECT_ERROR(decode_jpeg(whole.substr(0, size)), "cut short");
}

TEST(ImageRead, NamesTheFileAndTheCause) {
  const TemporaryFolder folder;
  EXPECT_ERROR(read(folder / "absent.exr"), "absent.exr: cannot read it: No such file");
  EXPECT_ERROR(read(folder.put("empty.exr", "")), "empty.exr: the file is empty");
  EXPECT_ERROR(read(folder.put("page.exr", "<html>\n")), "JPEG file; it starts with '<html>\\x0a'");
  EXPECT_ERROR(read(folder.path()), "Is a directory");
}

}  // namespace
}  // namespace isolume::test
