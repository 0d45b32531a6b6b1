#include "bindings/cpp/difference.h"

#include <algorithm>
#include <bit>
#include <cmath>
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

double number_at(const Image& image, int x, int y, int channel) {
  if (image.format() == Format::uint32) return static_cast<double>(rank_of(image, x, y, channel));
  return image.sample(x, y, channel);
}

bool excuses(const Tolerance& tolerance, const Mismatch& sample) {
  return std::abs(sample.actual - sample.expected) <=
         tolerance.absolute + tolerance.relative * std::abs(sample.expected);
}

void mark(Difference& difference, const Shape& shape, int x, int y, uint64_t ulps) {
  const int cell = (std::max(shape.width, shape.height) - 1) / kDifferenceMapSide + 1;
  if (!difference.map) {
    const Image map({(shape.width - 1) / cell + 1, (shape.height - 1) / cell + 1, 1, Format::uint8});
    std::memset(map.row(0), 0, map.shape().bytes());
    difference.map = std::make_shared<const Image>(map);
  }
  uint8_t& level = difference.map->row<uint8_t>(y / cell)[x / cell];
  level = std::max(level, static_cast<uint8_t>(std::bit_width(ulps)));
}

}  // namespace

Difference compare_bits(const Image& expected, const Image& actual, std::optional<Tolerance> tolerance) {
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
      const auto sample_at = [&](int channel) {
        return Mismatch{x, y, channel, number_at(expected, x, y, channel), number_at(actual, x, y, channel)};
      };
      // Two RGB9E5 words may hold the same numbers: then the pixel differs although no channel does.
      std::optional<int> failed = tolerance ? std::nullopt : std::optional(0);
      uint64_t pixel_ulps = 1;
      for (int channel = shape.channels - 1; channel >= 0; --channel) {
        const auto ulps = static_cast<uint64_t>(
            std::abs(rank_of(expected, x, y, channel) - rank_of(actual, x, y, channel)));
        pixel_ulps = std::max(pixel_ulps, ulps);
        if (ulps != 0 && !(tolerance && excuses(*tolerance, sample_at(channel)))) failed = channel;
      }
      difference.worst_ulps = std::max(difference.worst_ulps, pixel_ulps);
      if (!failed) continue;
      ++difference.failing;
      if (!difference.first) difference.first = sample_at(*failed);
      mark(difference, shape, x, y, pixel_ulps);
    }
  }
  return difference;
}

}  // namespace isolume
