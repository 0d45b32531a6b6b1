// The host's float64 functions against the C library's.
#include "core/color/portable_math.h"

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

namespace isolume::test {
namespace {

constexpr double kPortableBound = 1e-13;
constexpr int kPortableSteps = 4001;

double sweep(int step, double low, double high) { return low + (high - low) * step / kPortableSteps; }

TEST(PortableMath, PowersAndLogarithms) {
  for (int step = 0; step <= kPortableSteps; ++step) {
    const double stops = sweep(step, -60, 60), x = std::exp2(stops), near_one = sweep(step, 0.999, 1.001);
    ASSERT_NEAR(portable::exp2(stops) / x, 1, kPortableBound);
    ASSERT_NEAR(portable::log2(x) / std::log2(x), 1, kPortableBound);
    ASSERT_NEAR(portable::log2(near_one) / std::log2(near_one), 1, kPortableBound);
    ASSERT_NEAR(portable::pow(x, 2.4) / std::pow(x, 2.4), 1, kPortableBound);
    ASSERT_NEAR(portable::cbrt(-x) / std::cbrt(-x), 1, kPortableBound);
  }
  EXPECT_EQ(portable::exp2(-7), 0x1p-7);
  EXPECT_EQ(portable::log2(1024), 10);
  EXPECT_EQ(portable::pow(0, 2), 0);
  EXPECT_EQ(portable::cbrt(0), 0);
}

TEST(PortableMath, Angles) {
  for (int step = 0; step <= kPortableSteps; ++step) {
    const double angle = sweep(step, -20, 20), y = 3 * std::sin(angle), x = 3 * std::cos(angle);
    ASSERT_NEAR(portable::sin(angle), std::sin(angle), kPortableBound);
    ASSERT_NEAR(portable::cos(angle), std::cos(angle), kPortableBound);
    ASSERT_NEAR(portable::atan2(y, x), std::atan2(y, x), kPortableBound);
  }
  EXPECT_EQ(portable::atan2(0, -1), std::numbers::pi);
  EXPECT_EQ(portable::atan2(0, 0), 0);
  EXPECT_NEAR(portable::atan2(-1e-12, -1), std::atan2(-1e-12, -1), kPortableBound);
}

}  // namespace
}  // namespace isolume::test
