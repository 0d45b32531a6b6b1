// Narrow float formats, in integer arithmetic: hardware conversions differ in how they round.
// Packing rounds to nearest, ties to even, and saturates at the format's largest finite value.
#ifndef ISOLUME_MATH_FORMATS_H
#define ISOLUME_MATH_FORMATS_H

#include "core/math/rgb.h"

MATH_BEGIN

// A float without sign, with 5 exponent bits and `mantissa` mantissa bits. Infinity and NaN stay what they
// are.
PIXEL_FN word widen_small_float(word code, uint mantissa) {
  word shifted = code << (23u - mantissa);
  word denormal = bits_of(real_from_bits(shifted + 0x38800000u) - 6.103515625e-05f);
  word normal = shifted + select(shifted >= 0x0f800000u, word(0x70000000u), word(0x38000000u));
  return select(shifted < 0x00800000u, denormal, normal);
}

// x is from 0 to the format's largest value.
PIXEL_FN word narrow_small_float(real x, uint mantissa) {
  uint dropped = 23u - mantissa;
  word bits = bits_of(x) & 0x7fffffffu;
  word normal = (bits - 0x38000000u + ((1u << (dropped - 1u)) - 1u) + ((bits >> dropped) & 1u)) >> dropped;
  // Adding a power of two whose last place is the format's smallest step lets the adder do the rounding.
  word offset = word((113u + dropped) << 23u);
  word denormal = bits_of(x + real_from_bits(offset)) - offset;
  return select(bits < 0x38800000u, denormal, normal);
}

PIXEL_FN real unpack_half(word code) {
  return real_from_bits(widen_small_float(code & 0x7fffu, 10u) | ((code & 0x8000u) << 16u));
}

PIXEL_FN word pack_half(real x) {
  return narrow_small_float(min(abs(x), real(65504.0f)), 10u) | ((bits_of(x) >> 16u) & 0x8000u);
}

// VK_FORMAT_B10G11R11_UFLOAT_PACK32: red in the low bits. Negative values become 0.
PIXEL_FN rgb unpack_r11g11b10(word code) {
  return make_rgb(real_from_bits(widen_small_float(code & 0x7ffu, 6u)),
                  real_from_bits(widen_small_float((code >> 11u) & 0x7ffu, 6u)),
                  real_from_bits(widen_small_float(code >> 22u, 5u)));
}

PIXEL_FN word pack_r11g11b10(rgb c) {
  return narrow_small_float(limit(c.r, 0.0f, 65024.0f), 6u) |
         (narrow_small_float(limit(c.g, 0.0f, 65024.0f), 6u) << 11u) |
         (narrow_small_float(limit(c.b, 0.0f, 64512.0f), 5u) << 22u);
}

// VK_FORMAT_E5B9G9R9_UFLOAT_PACK32: three 9-bit mantissas, red lowest, under one exponent.
PIXEL_FN rgb unpack_rgb9e5(word code) {
  rgb mantissas = make_rgb(real(integer(code & 511u)), real(integer((code >> 9u) & 511u)),
                           real(integer((code >> 18u) & 511u)));
  return scale(mantissas, real_from_bits(((code >> 27u) + 103u) << 23u));
}

// `doubler` is twice the reciprocal of the step. Ties round up, as EXT_texture_shared_exponent has it.
PIXEL_FN word shared_mantissa(real x, real doubler) { return (word(integer(x * doubler)) + 1u) >> 1u; }

PIXEL_FN word pack_rgb9e5(rgb color) {
  rgb c = EACH_WITH(min, non_negative(color), real(65408.0f));
  // Rounding the largest channel to 9 bits first carries into the exponent where its mantissa would be 512.
  word exponent = ((bits_of(max(largest(c), real(1.52587890625e-05f))) + 0x4000u) >> 23u) - 111u;
  real doubler = real_from_bits((152u - exponent) << 23u);
  return shared_mantissa(c.r, doubler) | (shared_mantissa(c.g, doubler) << 9u) |
         (shared_mantissa(c.b, doubler) << 18u) | (exponent << 27u);
}

MATH_END
#endif
