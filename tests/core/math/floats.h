// Walking through float32 values: a sample, or every one if ISOLUME_SLOW_TESTS is set.
#pragma once

#include <bit>
#include <cstdint>
#include <cstdlib>

namespace isolume::test {

// Calls visit(x) from `low` to `high`, neither negative. Both ends are always visited.
template <class Visit>
void each_float(float low, float high, const Visit& visit) {
  const uint32_t stride = std::getenv("ISOLUME_SLOW_TESTS") ? 1 : 509;
  const auto last = std::bit_cast<uint32_t>(high);
  for (auto bits = std::bit_cast<uint32_t>(low); bits < last; bits += stride)
    visit(std::bit_cast<float>(bits));
  visit(high);
}

}  // namespace isolume::test
