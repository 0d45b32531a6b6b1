#include "core/io/lut_shape.h"

#include <cmath>

namespace isolume {

Matrix3 mean_rise(const LutPart& cube) {
  const Table& entries = *cube.entries;
  const auto size = static_cast<size_t>(cube.size);
  const std::array<size_t, 3> strides{4, 4 * size, 4 * size * size};
  Matrix3 rise = diagonal({0, 0, 0});
  for (size_t axis = 0; axis < 3; ++axis) {
    for (size_t line = 0; line < size * size; ++line) {
      const size_t first = line % size * strides[(axis + 1) % 3] + line / size * strides[(axis + 2) % 3];
      const size_t last = first + (size - 1) * strides[axis];
      for (size_t channel = 0; channel < 3; ++channel) {
        rise.rows[channel][axis] +=
            (entries[last + channel] - entries[first + channel]) / static_cast<double>(size * size);
      }
    }
  }
  return rise;
}

double roughness(const LutPart& cube) {
  const Table& entries = *cube.entries;
  const auto size = static_cast<size_t>(cube.size);
  double sum = 0;
  for (const size_t stride : {4 * size, 4 * size * size}) {
    for (size_t start = 0; start < entries.size(); start += stride * size) {
      for (size_t at = start + stride; at < start + stride * (size - 1); ++at) {
        const double bend = entries[at - stride] - 2 * entries[at] + entries[at + stride];
        sum += bend * bend;
      }
    }
  }
  return sum;
}

bool has_swapped_axes(const LutPart& cube) {
  const auto [red, green, blue] = mean_rise(cube).rows;
  return red[2] > 1.5 * std::abs(red[0]) && blue[0] > 1.5 * std::abs(blue[2]);
}

}  // namespace isolume
