// Lanes of one value, for running the shared formulas on the host.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>

#define ISOLUME_LANES scalar

namespace isolume::scalar {

using uint = uint32_t;
using real = float;
using integer = int32_t;
using word = uint32_t;
using mask = bool;

using std::abs;
using std::floor;

inline word bits_of(real x) { return std::bit_cast<word>(x); }
inline real real_from_bits(word bits) { return std::bit_cast<real>(bits); }

template <class Lane>
Lane select(mask condition, Lane if_true, Lane if_false) {
  return condition ? if_true : if_false;
}
template <class Lane>
Lane min(Lane a, Lane b) {
  return b < a ? b : a;
}
template <class Lane>
Lane max(Lane a, Lane b) {
  return a < b ? b : a;
}

inline real pick(const float (&table)[16], word index) { return table[index & 15U]; }

}  // namespace isolume::scalar
