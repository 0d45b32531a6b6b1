#include <libdeflate.h>
#include <stb_image.h>

#include <cmath>

#include "core/io/image_file.h"
#include "core/io/png.h"
#include "tests/support/expect_error.h"
#include "tests/support/files.h"
#include "tests/support/patterns.h"

namespace isolume::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using namespace std::string_literals;

std::string four_bytes(uint32_t value) {
  return {char(value >> 24), char(value >> 16), char(value >> 8), char(value)};
}

std::string chunk(const std::string& type, const std::string& data) {
  const std::string body = type + data;
  return four_bytes(data.size()) + body + four_bytes(libdeflate_crc32(0, body.data(), body.size()));
}

// `rows` hold their filter bytes.
std::string png_file(uint32_t width, uint32_t height, char depth, char color_type, const std::string& rows,
                     const std::string& chunks = "", char interlace = 0) {
  return std::string(kPngSignature) +
         chunk("IHDR",
               four_bytes(width) + four_bytes(height) + std::string{depth, color_type, 0, 0, interlace}) +
         chunks +
         chunk("IDAT", deflate_png_rows(reinterpret_cast<const uint8_t*>(rows.data()), rows.size())) +
         chunk("IEND", "");
}

std::vector<float> png_samples(const std::string& file) { return samples_of(decode_png(file).color); }

ColorTag coded_tag(std::string_view space, int bits) {
  ColorTag tag = tag_for(parse_space(space, Transfer::srgb));
  tag.alpha = Alpha::straight;
  tag.bits = bits;
  return tag;
}

TEST(PngRead, ExpandsSmallDepthsPalettesAndTransparency) {
  const std::string palette = chunk("PLTE", "\1\2\3\4\5\6");
  EXPECT_THAT(png_samples(png_file(2, 1, 1, 0, "\0\x80"s)), ElementsAre(255, 0));
  EXPECT_THAT(png_samples(png_file(2, 1, 2, 0, "\0\x60"s)), ElementsAre(85, 170));
  EXPECT_THAT(png_samples(png_file(2, 1, 4, 0, "\0\x1f"s)), ElementsAre(17, 255));
  EXPECT_THAT(png_samples(png_file(2, 1, 1, 3, "\0\x80"s, palette)), ElementsAre(4, 5, 6, 1, 2, 3));
  EXPECT_THAT(png_samples(png_file(2, 1, 8, 3, "\0\0\1"s, palette + chunk("tRNS", "\7"))),
              ElementsAre(1, 2, 3, 7, 4, 5, 6, 255));
  EXPECT_THAT(png_samples(png_file(2, 1, 8, 0, "\0\5\6"s, chunk("tRNS", "\0\5"s))),
              ElementsAre(5, 5, 5, 0, 6, 6, 6, 255));
  EXPECT_THAT(png_samples(png_file(1, 1, 8, 4, "\0\5\6"s)), ElementsAre(5, 5, 5, 6));
  EXPECT_THAT(png_samples(png_file(1, 1, 16, 4, "\0\1\2\3\4"s)), ElementsAre(258, 258, 258, 772));
  EXPECT_THAT(png_samples(png_file(2, 2, 8, 0, "\0\1\0\2\0\3\4"s, "", 1)), ElementsAre(1, 2, 3, 4));
}

TEST(PngRead, SignificantBitsDoNotChangeTheCodes) {
  EXPECT_THAT(png_samples(png_file(1, 1, 8, 2, "\0\x11\x22\x33"s, chunk("sBIT", "\2\2\2"))),
              ElementsAre(17, 34, 51));
  EXPECT_THAT(png_samples(png_file(1, 1, 8, 0, "\0\x11"s, chunk("sBIT", "\2"))), ElementsAre(17));
}

TEST(PngRead, HonoursColorChunks) {
  const auto tag_with = [](const std::string& chunks) {
    return decode_png(png_file(1, 1, 8, 0, "\0\0"s, chunks)).tag;
  };
  EXPECT_EQ(tag_with(""), coded_tag("srgb", 8));
  EXPECT_EQ(tag_with(chunk("gAMA", four_bytes(45455))), coded_tag("srgb", 8));
  EXPECT_EQ(tag_with(chunk("cICP", "\x09\x10\0\1"s) + chunk("sRGB", "\0"s)), coded_tag("pq", 8));
  EXPECT_EQ(describe(tag_with(chunk("gAMA", four_bytes(100000)))), "display-referred linear/rec709");
  EXPECT_ERROR(tag_with(chunk("cICP", "\x09\x63\0\1"s)), "transfer 99");
  EXPECT_ERROR(tag_with(chunk("cICP", "\x09\x10\0\0"s)), "narrow range");
}

TEST(PngRead, TheSpaceOptionKeepsBitsAndAlpha) {
  const TemporaryFolder folder;
  const auto path =
      folder.put("named-wrongly.jpg", png_file(1, 1, 16, 0, "\0\0\0"s, chunk("cICP", "\x09\x63\0\1"s)));
  EXPECT_EQ(read(path, {.space = "display_p3"}).tag, coded_tag("srgb/display_p3", 16));
  EXPECT_ERROR(read(path, {.layer = "beauty"}), "only OpenEXR files have layers");
}

TEST(PngRead, RefusesDamage) {
  EXPECT_ERROR(decode_png(png_file(40000, 1, 8, 0, "\0\0"s)), "the limit is 32768");
  EXPECT_ERROR(decode_png(png_file(16384, 16384, 16, 6, "\0\0"s)), "more than the file holds");
  EXPECT_ERROR(decode_png(png_file(1, 3, 8, 0, "\0\0"s)), "damaged");
  const std::string whole = png_file(1, 1, 8, 0, "\0\0"s);
  for (size_t size = 8; size < whole.size(); ++size)
    EXPECT_ERROR(decode_png(whole.substr(0, size)), "cut short");
}

TEST(PngWrite, EveryShapeComesBackUnchanged) {
  for (const auto& [format, bits] : {std::pair{Format::uint8, 8}, {Format::uint16, 16}}) {
    for (const int channels : {1, 3, 4}) {
      for (const int width : {1, 611}) {
        const Image image = random_bits({width, 300, channels, format});
        const Frame frame = decode_png(encode_png({image, coded_tag("srgb", bits), {.pixel_aspect = 1.5}}));
        EXPECT_TRUE(same_bits(frame.color, image));
        EXPECT_EQ(frame.placement.pixel_aspect, 1.5);
      }
    }
  }
}

TEST(PngWrite, AnotherDecoderAgreesAndSmoothPicturesAreSmall) {
  const Image image({900, 700, 3, Format::uint8});
  for (int y = 0; y < 700; ++y) {
    for (int at = 0; at < 2700; ++at)
      image.row<uint8_t>(y)[at] = static_cast<uint8_t>(128 + 120 * std::sin(at * y * 1e-5 + at % 3));
  }
  const std::string file = encode_png({image});
  EXPECT_LT(file.size(), image.shape().bytes() / 3);
  Shape shape{.format = Format::uint8};
  const std::shared_ptr<void> pixels(
      stbi_load_from_memory(reinterpret_cast<const stbi_uc*>(file.data()), static_cast<int>(file.size()),
                            &shape.width, &shape.height, &shape.channels, 0),
      stbi_image_free);
  ASSERT_TRUE(pixels);
  EXPECT_TRUE(same_bits(Image(shape, pixels.get()), image));
}

TEST(PngWrite, ScalesShortCodesToSixteenBits) {
  std::array<uint16_t, 3> codes{0, 512, 1023};
  const Image image({1, 1, 3, Format::uint16}, codes.data());
  const std::string file = encode_png({image, coded_tag("pq", 10)});
  EXPECT_THAT(png_samples(file), ElementsAre(0, 32800, 65535));
  EXPECT_THAT(file, HasSubstr(chunk("sBIT", "\12\12\12")));
  codes[1] = 1024;
  EXPECT_ERROR(encode_png({image, coded_tag("pq", 10)}), "the code 1024 at 0,0 does not fit");
}

TEST(PngWrite, PremultipliedColorIsWrittenOpaque) {
  std::array<uint8_t, 4> flame{200, 100, 50, 0};
  ColorTag tag = coded_tag("srgb", 8);
  tag.alpha = Alpha::premultiplied;
  EXPECT_THAT(png_samples(encode_png({Image({1, 1, 4, Format::uint8}, flame.data()), tag})),
              ElementsAre(200, 100, 50));
}

TEST(PngWrite, NamesTheEncodingInStandardChunks) {
  const auto file_in = [](const char* space) {
    return encode_png({random_bits({1, 1, 3, Format::uint8}), coded_tag(space, 8)});
  };
  for (const auto& [space, expected] : {std::pair{"srgb", chunk("sRGB", "\0"s)},
                                        {"pq", chunk("cICP", "\x09\x10\0\1"s)},
                                        {"hlg", chunk("cICP", "\x09\x12\0\1"s)},
                                        {"bt709", chunk("cICP", "\1\1\0\1"s)},
                                        {"display_p3", chunk("cICP", "\x0c\x0d\0\1"s)},
                                        {"gamma26", chunk("gAMA", four_bytes(38462))}}) {
    EXPECT_THAT(file_in(space), HasSubstr(expected)) << space;
    EXPECT_THAT(file_in(space), Not(HasSubstr("tEXt"))) << space;
  }
}

TEST(PngWrite, EveryEncodingComesBack) {
  for (int transfer = 0; transfer < static_cast<int>(Transfer::oklab); ++transfer) {
    for (const char* primaries :
         {"rec709", "dci_p3", "acescg", "awg3", "0.7,0.3,0.2,0.7,0.1,0.05,0.312345678,0.33"}) {
      const ColorTag tag =
          coded_tag(space_name({static_cast<Transfer>(transfer), parse_primaries(primaries)}), 8);
      EXPECT_EQ(decode_png(encode_png({random_bits({1, 1, 3, Format::uint8}), tag})).tag, tag)
          << describe(tag);
    }
  }
}

}  // namespace
}  // namespace isolume::test
