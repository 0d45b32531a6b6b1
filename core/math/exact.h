// Division, roots and powers from add, multiply and integer operations, which every device rounds alike.
// An argument outside a function's domain is clamped to it. Errors are measured over every float of the
// domain (docs/accuracy.md); the polynomials are minimax fits.
#ifndef ISOLUME_MATH_EXACT_H
#define ISOLUME_MATH_EXACT_H

#include "core/math/rgb.h"

MATH_BEGIN

// The domain of the reciprocal and the roots is 2^-100 to 2^100, where no intermediate is denormal.
PIXEL_FN real in_root_domain(real x) { return limit(x, 7.88860905e-31f, 1.26765060e+30f); }

// log2(1 + f) for f from sqrt(1/2) - 1 to sqrt(2) - 1, with small relative error near 0.
PIXEL_FN real log2_one_plus(real f) {
  real f2 = f * f;
  real high =
      (0.287916243f - 0.238944829f * f) + f2 * ((0.215715617f - 0.207269728f * f) + 0.125836983f * f2);
  return f * (1.44269502f + f * (-0.721347332f + f * ((0.480910629f - 0.360703677f * f) + f2 * high)));
}

// 2^f - 1 for f from -1/2 to 1/2, with small relative error near 0.
PIXEL_FN real exp2_minus_one(real f) {
  real f2 = f * f;
  real high = (0.0555035733f + 0.00961823761f * f) + f2 * (0.00133907353f + 0.000154035122f * f);
  return f * ((0.693147182f + 0.240226492f * f) + f2 * high);
}

#ifdef NATIVE_MATH
#include "core/math/native.glsl"
#else

// 1.2 ULP; exact on powers of two. Newton's iteration from a guess made of the bits.
PIXEL_FN real reciprocal(real value) {
  real x = in_root_domain(value);
  real y = real_from_bits(0x7ef311c7u - bits_of(x));
  y = y * (2.0f - x * y);
  y = y * (2.0f - x * y);
  return y + y * (1.0f - x * y);
}

// 1/sqrt(x) to 5e-6, never above it by more than a rounding. The guess is Lomont's (2003).
PIXEL_FN real rough_rsqrt(real value) {
  real x = in_root_domain(value);
  real half_x = 0.5f * x;
  real y = real_from_bits(0x5f375a86u - (bits_of(x) >> 1u));
  y = y * (1.5f - half_x * y * y);
  return y * (1.5f - half_x * y * y);
}

// 0.9 ULP; 0 below the domain.
PIXEL_FN real exact_sqrt(real value) {
  real x = in_root_domain(value);
  real y = rough_rsqrt(x);
  real root = x * y;
  return select(value < 7.88860905e-31f, real(0.0f), root + 0.5f * y * (x - root * root));
}

// 1 ULP; odd, and 0 for magnitudes below the domain.
PIXEL_FN real exact_cbrt(real value) {
  real x = in_root_domain(abs(value));
  real third = x * 0.333333343f;
  real y = real_from_bits(0x54a21d2au - word(integer(real(integer(bits_of(x))) * 0.333333343f)));
  y = y * (1.33333337f - third * y * y * y);
  y = y * (1.33333337f - third * y * y * y);
  real y2 = y * y;
  real root = x * y2;
  root = root + (x - root * root * root) * (y2 * 0.333333343f);
  return select(abs(value) < 7.88860905e-31f, real(0.0f), select(value < 0.0f, -root, root));
}

// For x from -125 to 127. 1.3 ULP; exact on whole numbers.
PIXEL_FN real exact_exp2(real value) {
  real x = limit(value, -125.0f, 127.0f);
  real shifted = x + 12582912.0f;  // 1.5 * 2^23: the sum's low bits are x, rounded
  real power = 1.0f + exp2_minus_one(x - (shifted - 12582912.0f));
  return real_from_bits(bits_of(power) + (bits_of(shifted) << 23u));
}

// For x from 2^-126 up. 2.3 ULP; exact on powers of two.
PIXEL_FN real exact_log2(real value) {
  word above_root_half = bits_of(max(value, real(1.17549435e-38f))) - 0x3f3504f3u;
  real mantissa = real_from_bits((above_root_half & 0x007fffffu) + 0x3f3504f3u);
  return real(integer(above_root_half) >> 23) + log2_one_plus(mantissa - 1.0f);
}

// x^y, and 0 for x below 2^-100. The relative error is about 1e-7 * (2 + |y log2 x|).
PIXEL_FN real exact_pow(real x, real y) {
  return select(x < 7.88860905e-31f, real(0.0f), exact_exp2(y * exact_log2(x)));
}

// a / b for |b| in the reciprocal's domain.
PIXEL_FN real exact_divide(real a, real b) { return select(b < 0.0f, -a, a) * reciprocal(abs(b)); }

// The sine of an angle in turns, for |turns| up to 2^22. Absolute error 3e-7.
PIXEL_FN real sin_turns(real turns) {
  real x = limit(turns, -4194304.0f, 4194304.0f);
  x = x - ((x + 12582912.0f) - 12582912.0f);
  x = max(min(x, 0.5f - x), -0.5f - x);
  real x2 = x * x;
  return x *
         (6.28318548f + x2 * (-41.3416786f + x2 * (81.6022339f + x2 * (-76.5749893f + x2 * 39.7109184f))));
}

#endif

PIXEL_FN real cos_turns(real turns) { return sin_turns(0.25f - abs(turns - floor(turns + 0.5f))); }

// 0 up to t = 0, 1 from t = 1, and Hermite's cubic between.
PIXEL_FN real smooth_ramp(real t) {
  real x = saturated(t);
  return x * x * (3.0f - 2.0f * x);
}

// Wellons's lowbias32 integer hash.
PIXEL_FN word hash_word(word value) {
  word x = (value ^ (value >> 16u)) * 0x7feb352du;
  x = (x ^ (x >> 15u)) * 0x846ca68bu;
  return x ^ (x >> 16u);
}

MATH_END
#endif
