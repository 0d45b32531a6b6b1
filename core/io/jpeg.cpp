#include <stb_image.h>

#include <algorithm>
#include <climits>

#include "core/fail.h"
#include "core/io/bytes.h"
#include "core/io/plain_formats.h"

namespace isolume {
namespace {

// The Orientation field of the first TIFF directory: 1 to 8, and 1 (upright) if it is absent or damaged.
uint32_t exif_orientation(std::string_view tiff) {
  const auto field = [&](size_t at, size_t size) {
    const std::string_view bytes = tiff.substr(std::min(at, tiff.size()), size);
    return tiff.starts_with("II") ? little_endian(bytes) : big_endian(bytes);
  };
  constexpr uint32_t kOrientationField = 0x112;
  const size_t directory = field(4, 4);
  for (size_t index = 0; index < field(directory, 2); ++index) {
    const size_t entry = directory + 2 + 12 * index;
    const uint32_t value = field(entry + 8, 2);
    if (field(entry, 2) == kOrientationField && value >= 1 && value <= 8) return value;
  }
  return 1;
}

Image turned_upright(const Image& stored, uint32_t orientation) {
  if (orientation == 1) return stored;
  const bool transposed = orientation >= 5;
  const bool from_right = orientation == 2 || orientation == 3 || orientation == 7 || orientation == 8;
  const bool from_bottom = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
  Shape shape = stored.shape();
  if (transposed) std::swap(shape.width, shape.height);
  Image upright(shape);
  const int channels = shape.channels;
  for (int y = 0; y < shape.height; ++y) {
    for (int x = 0; x < shape.width; ++x) {
      const int column = transposed ? y : x;
      const int row = transposed ? x : y;
      const std::byte* from = stored.row(from_bottom ? stored.height() - 1 - row : row) +
                              ptrdiff_t{channels} * (from_right ? stored.width() - 1 - column : column);
      std::copy_n(from, channels, upright.row(y) + ptrdiff_t{channels} * x);
    }
  }
  return upright;
}

}  // namespace

bool is_jpeg(std::string_view bytes) { return bytes.starts_with("\xff\xd8\xff"); }

Frame decode_jpeg(std::string_view bytes) {
  const std::string_view exif = check_jpeg(bytes);
  Shape shape{.format = Format::uint8};
  const std::shared_ptr<void> pixels(
      stbi_load_from_memory(reinterpret_cast<const stbi_uc*>(bytes.data()),
                            static_cast<int>(std::min<size_t>(bytes.size(), INT_MAX)), &shape.width,
                            &shape.height, &shape.channels, 0),
      stbi_image_free);
  if (!pixels) fail("the JPEG file is damaged: {}", stbi_failure_reason());
  return {turned_upright(Image(shape, pixels.get(), 0, pixels), exif_orientation(exif))};
}

}  // namespace isolume
