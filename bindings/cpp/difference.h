// Comparing two images bit by bit.
#pragma once

#include <cstdint>
#include <optional>

#include "core/graph/image.h"

namespace isolume {

struct Mismatch {
  int x, y, channel;
  float expected, actual;
};

struct Difference {
  size_t pixels = 0;
  size_t differing = 0;     // pixels in which any bit differs; +0 differs from -0
  uint64_t worst_ulps = 0;  // in steps of the format: codes for integers, float32 steps for the packed ones
  std::optional<Mismatch> first;  // in reading order
};

// The shapes must be equal.
Difference compare_bits(const Image& expected, const Image& actual);

}  // namespace isolume
