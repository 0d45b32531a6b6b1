// Narrow formats against their definitions, worked in float64.
#include "core/math/formats.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <random>

#include "tests/core/math/floats.h"

namespace isolume::test {
namespace {

// A float with no sign, 5 exponent bits biased by 15, and `mantissa` bits.
double small_float_value(uint32_t code, int mantissa) {
  const auto exponent = static_cast<int>(code >> mantissa);
  const double fraction = std::ldexp(code % (1U << mantissa), -mantissa);
  return exponent == 0 ? std::ldexp(fraction, -14) : std::ldexp(1 + fraction, exponent - 15);
}

// Walks up the codes beside the floats: `pack` must give the nearest finite one, and the even one of a tie.
template <class Pack>
void expect_nearest_codes(int mantissa, const Pack& pack) {
  const uint32_t largest = (31U << mantissa) - 1;
  const auto midpoint_above = [&](uint32_t code) {
    return static_cast<float>((small_float_value(code, mantissa) + small_float_value(code + 1, mantissa)) /
                              2);
  };
  uint32_t nearest = 0;
  float edge = midpoint_above(0);
  size_t wrong = 0;
  each_float(0x1p-60F, 0x1p32F, [&](float x) {
    while (nearest < largest && (x > edge || (x == edge && nearest % 2 == 1)))
      edge = midpoint_above(++nearest);
    wrong += pack(x) != nearest;
  });
  EXPECT_EQ(wrong, 0U);
  EXPECT_EQ(pack(0.0F), 0U);
  for (uint32_t code = 0; code < largest; ++code) {
    const float tie = midpoint_above(code);
    ASSERT_EQ(pack(std::nextafter(tie, 0.0F)), code);
    ASSERT_EQ(pack(tie), code + code % 2);
    ASSERT_EQ(pack(std::nextafter(tie, 1e9F)), code + 1);
  }
}

TEST(Formats, HalfUnpacksEveryCode) {
  for (uint32_t code = 0; code < 0x7c00; ++code) {
    ASSERT_EQ(scalar::unpack_half(code), small_float_value(code, 10));
    ASSERT_EQ(scalar::unpack_half(code | 0x8000U), -small_float_value(code, 10));
  }
  EXPECT_TRUE(std::isinf(scalar::unpack_half(0x7c00)));
  EXPECT_TRUE(std::isnan(scalar::unpack_half(0x7c01)));
}

TEST(Formats, HalfRoundsToNearestEvenAndSaturates) {
  expect_nearest_codes(10, scalar::pack_half);
  EXPECT_EQ(scalar::pack_half(-1.5F), 0xbe00U);
  EXPECT_EQ(scalar::pack_half(-1e9F), 0xfbffU);
}

TEST(Formats, R11G11B10UnpacksEveryCode) {
  for (uint32_t code = 0; code < 31U << 6U; ++code) {
    ASSERT_EQ(scalar::unpack_r11g11b10(code).r, small_float_value(code, 6));
    ASSERT_EQ(scalar::unpack_r11g11b10(code << 11U).g, small_float_value(code, 6));
    ASSERT_EQ(scalar::unpack_r11g11b10(code / 2 << 22U).b, small_float_value(code / 2, 5));
  }
}

TEST(Formats, R11G11B10RoundsToNearestEvenAndSaturates) {
  expect_nearest_codes(6, [](float x) { return scalar::pack_r11g11b10({x, -1, -1}); });
  expect_nearest_codes(6, [](float x) { return scalar::pack_r11g11b10({0, x, 0}) >> 11U; });
  expect_nearest_codes(5, [](float x) { return scalar::pack_r11g11b10({0, 0, x}) >> 22U; });
}

// The procedure of EXT_texture_shared_exponent, with N = 9 and B = 15.
uint32_t shared_exponent_word(std::array<double, 3> rgb) {
  for (double& channel : rgb) channel = std::clamp(channel, 0.0, 511.0 / 512 * 65536);
  const double most = std::ranges::max(rgb);
  int exponent = std::max(-16, most > 0 ? std::ilogb(most) : -16) + 16;
  const auto mantissa = [&](double x) {
    return static_cast<uint32_t>(std::floor(std::ldexp(x, 24 - exponent) + 0.5));
  };
  if (mantissa(most) == 512) ++exponent;
  return mantissa(rgb[0]) | mantissa(rgb[1]) << 9U | mantissa(rgb[2]) << 18U |
         static_cast<uint32_t>(exponent) << 27U;
}

TEST(Formats, Rgb9e5FollowsTheExtension) {
  std::minstd_rand random(1);
  std::uniform_real_distribution<float> share(-0.1F, 1.1F);
  size_t wrong = 0;
  const auto check = [&](float r, float g, float b) {
    const uint32_t word = shared_exponent_word({r, g, b});
    const scalar::rgb back = scalar::unpack_rgb9e5(word);
    const auto value = [&](uint32_t shift) {
      return std::ldexp(word >> shift & 511U, static_cast<int>(word >> 27U) - 24);
    };
    wrong += scalar::pack_rgb9e5({r, g, b}) != word || back.r != value(0) || back.g != value(9) ||
             back.b != value(18);
  };
  each_float(0x1p-28F, 0x1p18F, [&](float x) { check(x * share(random), x, x * share(random)); });
  for (int exponent = -25; exponent <= 8; ++exponent) {
    for (int half_steps = 0; half_steps <= 1024; ++half_steps) {
      const float tie = std::ldexp(static_cast<float>(half_steps), exponent);
      check(tie, tie / 2, 0);
      check(0, tie / 4, std::nextafter(tie, 0.0F));
    }
  }
  EXPECT_EQ(wrong, 0U);
}

}  // namespace
}  // namespace isolume::test
