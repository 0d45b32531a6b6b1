#include "bindings/cpp/difference.h"

#include <bit>
#include <cstring>

#include "core/fail.h"

namespace isolume {
namespace {

// A sample's place among its format's values, with -0 just under +0.
int64_t rank_of(const Image& image, int x, int y, int channel) {
  const auto signed_rank = [](int64_t bits, int64_t sign) { return bits >= sign ? sign - bits - 1 : bits; };
  const int at = x * image.channels() + channel;
  switch (image.format()) {
    case Format::float32:
      return signed_rank(image.row<uint32_t>(y)[at], 0x80000000);
    case Format::half:
      return signed_rank(image.row<uint16_t>(y)[at], 0x8000);
    case Format::uint8:
      return image.row<uint8_t>(y)[at];
    case Format::uint16:
      return image.row<uint16_t>(y)[at];
    case Format::uint32:
      return image.row<uint32_t>(y)[at];
    default:
      return std::bit_cast<uint32_t>(image.sample(x, y, channel));
  }
}

}  // namespace

Difference compare_bits(const Image& expected, const Image& actual) {
  const Shape& shape = expected.shape();
  if (shape != actual.shape())
    fail("expected an image of {}, not {}", describe(shape), describe(actual.shape()));
  Difference difference{.pixels = shape.pixels()};
  const size_t step = shape.pixel_bytes();
  for (int y = 0; y < shape.height; ++y) {
    if (std::memcmp(expected.row(y), actual.row(y), shape.row_bytes()) == 0) continue;
    for (int x = 0; x < shape.width; ++x) {
      const size_t offset = static_cast<size_t>(x) * step;
      if (std::memcmp(expected.row(y) + offset, actual.row(y) + offset, step) == 0) continue;
      ++difference.differing;
      int first_channel = 0;
      for (int channel = shape.channels - 1; channel >= 0; --channel) {
        const auto ulps = static_cast<uint64_t>(
            std::abs(rank_of(expected, x, y, channel) - rank_of(actual, x, y, channel)));
        difference.worst_ulps = std::max(difference.worst_ulps, ulps);
        if (ulps != 0) first_channel = channel;
      }
      if (!difference.first) {
        difference.first = {x, y, first_channel, expected.sample(x, y, first_channel),
                            actual.sample(x, y, first_channel)};
      }
    }
  }
  return difference;
}

}  // namespace isolume
