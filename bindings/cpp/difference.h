// Comparing two images bit by bit.
#pragma once

#include <cstdint>
#include <optional>

#include "core/graph/image.h"

namespace isolume {

struct Mismatch {
  int x, y, channel;
  double expected, actual;
};

// For images from someone else's code: a sample passes within absolute + relative * |expected|.
struct Tolerance {
  double absolute = 0;
  double relative = 0;
};

inline constexpr int kDifferenceMapSide = 256;

struct Difference {
  size_t pixels = 0;
  size_t differing = 0;     // pixels in which any bit differs; +0 differs from -0
  size_t failing = 0;       // those of them that no tolerance excuses
  uint64_t worst_ulps = 0;  // in steps of the format: codes for integers, float32 steps for the packed ones
  std::optional<Mismatch> first;  // the first failing sample, in reading order
  // If any fail: grey uint8, at most kDifferenceMapSide a side. Each cell holds the bit width of the worst
  // ULP distance among the failing pixels under it, or 0.
  std::shared_ptr<const Image> map;
};

// The shapes must be equal.
Difference compare_bits(const Image& expected, const Image& actual, std::optional<Tolerance> tolerance = {});

}  // namespace isolume
