// "PF" (RGB) or "Pf" (grey), width, height and a scale whose sign gives the byte order; then the rows,
// bottom first. The scale's size is a unit, and is not applied.
#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "core/fail.h"
#include "core/io/bytes.h"
#include "core/io/plain_formats.h"

namespace isolume {
namespace {

constexpr size_t kLongestPfmHeader = 4096;

// The header's next word. Some programs put comment lines in the header.
std::string_view take_pfm_word(std::string_view& header) {
  std::string_view word = take_word(header);
  while (word.starts_with('#')) {
    header.remove_prefix(std::min(header.find('\n'), header.size()));
    word = take_word(header);
  }
  return word;
}

int64_t take_pfm_size(std::string_view& header, std::string_view what) {
  const std::string_view word = take_pfm_word(header);
  const std::optional<int64_t> size = word_as_integer(word);
  if (!size) fail("the PFM header's {} is '{}', not a whole number", what, printable(word));
  return *size;
}

}  // namespace

bool is_pfm(std::string_view bytes) {
  return (bytes.starts_with("PF") || bytes.starts_with("Pf")) && bytes.size() > 2 && is_white_space(bytes[2]);
}

Frame decode_pfm(std::string_view bytes) {
  if (!is_pfm(bytes)) fail("this is not a PFM file");
  std::string_view header = bytes.substr(2, kLongestPfmHeader);
  const int64_t width = take_pfm_size(header, "width");
  const int64_t height = take_pfm_size(header, "height");
  check_image_size(width, height);
  const std::string_view scale_word = take_pfm_word(header);
  const double scale = word_as_real(scale_word).value_or(0);
  if (scale == 0 || !std::isfinite(scale)) {
    fail("the PFM header's scale is '{}', not a positive or negative number", printable(scale_word));
  }

  const Shape shape{static_cast<int>(width), static_cast<int>(height), bytes[1] == 'F' ? 3 : 1};
  std::string_view pixels = bytes.substr(static_cast<size_t>(header.data() - bytes.data()));
  // One byte ends the header, but a pixel may start with any byte: only the length shows a longer line end.
  const size_t line_end = pixels.find_first_not_of(" \t\r");
  const bool longer =
      line_end < pixels.size() && pixels[line_end] == '\n' && pixels.size() - line_end > shape.bytes();
  pixels.remove_prefix(std::min(longer ? line_end + 1 : 1, pixels.size()));
  if (pixels.size() < shape.bytes() || !trimmed(pixels.substr(shape.bytes())).empty()) {
    fail("the header promises {} ({} bytes), but the file holds {}", describe(shape), shape.bytes(),
         pixels.size());
  }

  const Image image(shape);
  const bool swapped = (scale < 0) != (std::endian::native == std::endian::little);
  for (int y = shape.height - 1; y >= 0; --y, pixels.remove_prefix(shape.row_bytes())) {
    std::byte* row = image.row(y);
    std::memcpy(row, pixels.data(), shape.row_bytes());
    for (size_t at = 0; swapped && at < shape.row_bytes(); at += 4) std::reverse(row + at, row + at + 4);
  }
  return {image};
}

}  // namespace isolume
