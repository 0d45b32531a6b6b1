#include "core/stages/dither_pattern.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/color/portable_math.h"
#include "core/math/encode.h"

namespace isolume {
namespace {

constexpr int kSide = scalar::kPatternSide;
constexpr int kCells = kSide * kSide;
using Ranks = std::array<int, kCells>;

// `ranks` holds each of 0 to levels - 1 equally often.
Table pattern_table(const Ranks& ranks, int levels, bool triangular) {
  Table table(size_t{2} * scalar::kPatternPlane);
  for (size_t i = 0; i < scalar::kPatternPlane; ++i) {
    const double flat = (ranks[i / scalar::kPatternStride * kSide + i % kSide] + 0.5) / levels;
    const double peaked = flat < 0.5 ? std::sqrt(2 * flat) - 0.5 : 1.5 - std::sqrt(2 - 2 * flat);
    table[i] = static_cast<float>(flat);
    table[i + scalar::kPatternPlane] = static_cast<float>(triangular ? peaked : flat);
  }
  return table;
}

// Points on a torus, and the Gaussian energy that they put on each cell. In integers, so that it is the same
// everywhere; each row remembers its emptiest cell, so that finding the largest void is quick.
class PointField {
 public:
  PointField() {
    for (int i = 0; i < kReach * 2 + 1; ++i) {
      for (int j = 0; j < kReach * 2 + 1; ++j) {
        const double squared = (i - kReach) * (i - kReach) + (j - kReach) * (j - kReach);
        kernel_[i][j] = static_cast<int>(1e6 * portable::exp2(-squared * 0.25));  // sigma 1.7
      }
    }
  }

  bool has(int cell) const { return energy_[cell] >= kTaken; }

  // `sign` is 1 to add a point and -1 to remove it.
  void change(int cell, int sign) {
    energy_[cell] += sign * kTaken;
    for (int i = 0; i < kReach * 2 + 1; ++i) {
      const int y = (cell / kSide + i - kReach) & (kSide - 1);
      int* row = &energy_[y * kSide];
      for (int j = 0; j < kReach * 2 + 1; ++j) row[(cell + j - kReach) & (kSide - 1)] += sign * kernel_[i][j];
      int least = row[0];
      for (int x = 0; x < kSide; ++x) least = std::min(least, row[x]);
      row_least_[y] = least;
    }
  }

  int largest_void() const {
    const auto* least = std::ranges::min_element(row_least_);
    const int* row = &energy_[(least - row_least_.begin()) * kSide];
    return static_cast<int>(std::find(row, row + kSide, *least) - energy_.data());
  }

  int tightest_cluster() const {
    return static_cast<int>(std::ranges::max_element(energy_) - energy_.begin());
  }

 private:
  static constexpr int kReach = 8;
  static constexpr int kTaken = 1 << 28;
  int kernel_[kReach * 2 + 1][kReach * 2 + 1]{};
  std::array<int, kCells> energy_{};
  std::array<int, kSide> row_least_{};
};

}  // namespace

Table bayer_pattern() {
  Ranks ranks{};
  for (int cell = 0; cell < kCells; ++cell) {
    const int x = cell % kSide, y = cell / kSide;
    for (int bit = 0; bit < 3; ++bit)
      ranks[cell] = ranks[cell] * 4 + (((x ^ y) >> bit) & 1) * 2 + ((y >> bit) & 1);
  }
  return pattern_table(ranks, 64, false);
}

// Ulichney's void-and-cluster method (1993).
Table blue_noise_pattern() {
  constexpr int kSeeds = 128;
  PointField field;
  for (uint32_t attempt = 1, placed = 0; placed < kSeeds; ++attempt) {
    const auto cell = static_cast<int>(scalar::hash_word(attempt) % kCells);
    if (field.has(cell)) continue;
    field.change(cell, 1);
    ++placed;
  }
  for (int move = 0; move < kSeeds; ++move) {
    field.change(field.tightest_cluster(), -1);
    field.change(field.largest_void(), 1);
  }
  Ranks ranks{};
  PointField thinning = field;
  for (int rank = kSeeds - 1; rank >= 0; --rank) {
    const int cell = thinning.tightest_cluster();
    ranks[cell] = rank;
    thinning.change(cell, -1);
  }
  for (int rank = kSeeds; rank < kCells; ++rank) {
    const int cell = field.largest_void();
    ranks[cell] = rank;
    field.change(cell, 1);
  }
  return pattern_table(ranks, kCells, true);
}

}  // namespace isolume
