// Images with known contents, and comparing images bit for bit.
#pragma once

#include <gtest/gtest.h>

#include <cstring>
#include <random>
#include <vector>

#include "core/graph/image.h"

namespace isolume::test {

// Every bit is random, so a float image has NaNs, infinities and denormals.
inline Image random_bits(const Shape& shape, uint32_t seed = 1) {
  Image image(shape);
  std::mt19937 random(seed);
  for (size_t at = 0; at < shape.bytes(); ++at) image.row<uint8_t>(0)[at] = static_cast<uint8_t>(random());
  return image;
}

// Row by row; an integer format gives its codes.
inline std::vector<float> samples_of(const Image& image) {
  const Image floats = image.to_float();
  return {floats.row<float>(0), floats.row<float>(image.height())};
}

inline ::testing::AssertionResult same_bits(const Image& actual, const Image& expected) {
  if (actual.shape() != expected.shape()) {
    return ::testing::AssertionFailure()
           << describe(actual.shape()) << " is not " << describe(expected.shape());
  }
  for (int y = 0; y < actual.height(); ++y) {
    if (std::memcmp(actual.row(y), expected.row(y), actual.shape().row_bytes()) != 0) {
      return ::testing::AssertionFailure() << "row " << y << " of " << describe(actual.shape()) << " differs";
    }
  }
  return ::testing::AssertionSuccess();
}

}  // namespace isolume::test
