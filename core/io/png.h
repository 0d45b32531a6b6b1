// PNG files (W3C PNG specification, third edition). Errors do not name the file; the caller does.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/graph/frame.h"

namespace isolume {

inline constexpr std::string_view kPngSignature = "\x89PNG\r\n\x1a\n";

// The chunks that say what a PNG's codes mean. Gamma and chromaticities are in units of 1/100000.
struct PngColor {
  std::optional<std::array<uint8_t, 4>> cicp;  // primaries, transfer, matrix, full range
  bool srgb = false;
  std::optional<uint32_t> gamma;
  std::optional<std::array<uint32_t, 8>> chromaticities;  // white, red, green, blue
  std::string note;                                       // a tag note, if the others do not say it all
};

PngColor png_color_for(const ColorTag& tag);
// Straight alpha, and `bits` left at 0.
ColorTag tag_from_png(const PngColor& color);

// `with_space` false leaves the colour chunks unread, for a caller that overrides them.
Frame decode_png(std::string_view bytes, bool with_space = true);

// As the header states it.
int64_t png_pixel_count(std::string_view bytes);

void check_png_holds(const Shape& shape, const std::optional<ColorTag>& tag);

// The zlib stream of `size` bytes of filtered rows. It does not depend on the number of threads.
std::string deflate_png_rows(const uint8_t* rows, size_t size);

}  // namespace isolume
