#include "core/color/lut_table.h"

#include <algorithm>
#include <cmath>

#include "core/fail.h"

namespace isolume {
namespace {

constexpr float kLargestValue = 0x1p32F;

void check_size(int size, int dimensions) {
  const int limit = dimensions == 1 ? kMaxCurveSize : kMaxCubeSize;
  if (size < 2 || size > limit) fail("a {}D LUT's size is from 2 to {}, not {}", dimensions, limit, size);
}

void check_part(const LutPart& part, int dimensions) {
  if (part.size == 0) return;
  check_size(part.size, dimensions);
  const auto size = static_cast<size_t>(part.size);
  const size_t expected = dimensions == 1 ? size : size * size * size;
  if (!part.entries || part.entries->size() != 4 * expected) {
    fail("a {}D LUT of size {} needs {} entries of four floats", dimensions, size, expected);
  }
  for (size_t channel = 0; channel < 3; ++channel) {
    const double low = part.domain_min[channel];
    const double high = part.domain_max[channel];
    if (!(high - low >= 1e-9 && low >= -kLargestValue && high <= kLargestValue)) {
      fail("a LUT's domain must rise and lie within +-2^32; this one runs from {} to {}", low, high);
    }
  }
  const auto bad =
      std::ranges::find_if(*part.entries, [](float v) { return !(std::abs(v) <= kLargestValue); });
  if (bad != part.entries->end()) {
    fail("LUT entry {} holds {}; values must be finite and within +-2^32", (bad - part.entries->begin()) / 4,
         *bad);
  }
}

}  // namespace

void LutTable::check() const {
  if (curves.size == 0 && cube.size == 0) fail("the LUT has neither a 1D nor a 3D table");
  check_part(curves, 1);
  check_part(cube, 3);
}

LutTable identity_cube(int size) {
  check_size(size, 3);
  const auto level = [&](int index) { return static_cast<float>(index / (size - 1.0)); };
  Table entries;
  for (int b = 0; b < size; ++b) {
    for (int g = 0; g < size; ++g) {
      for (int r = 0; r < size; ++r) entries.insert(entries.end(), {level(r), level(g), level(b), 0});
    }
  }
  return {.cube = {.size = size, .entries = std::make_shared<const Table>(std::move(entries))}};
}

}  // namespace isolume
