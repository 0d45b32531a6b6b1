// From a signal in 0..1 to integer codes, which travel as floats until they are stored.
#ifndef ISOLUME_MATH_ENCODE_H
#define ISOLUME_MATH_ENCODE_H

#include "core/math/exact.h"

MATH_BEGIN

// The kernel's variant.
const int kDitherNone = 0;
const int kDitherPattern = 1;
const int kDitherNoise = 2;

// A pattern's table: 64 rows of 128 uniform values (each row's 64, twice), then as many triangular ones.
const int kPatternSide = 64;
const int kPatternStride = 128;
const int kPatternPlane = 8192;

CONSTANTS(QuantizeConstants) {
  float largest_code;
  int shift_x, shift_y;  // of a pattern
  uint seed;             // of the noise
};

// What is added before rounding down: uniform on 0..1, or triangular on -1/2..3/2.
struct Dither {
  real flat_noise, peaked_noise;
};

PIXEL_FN Dither hashed_dither(integer x, integer y, IN(QuantizeConstants) k) {
  word noise = hash_word((word(x) | (word(y) << 16u)) ^ k.seed);
  real first = (real(integer(noise & 0xffffu)) + 0.5f) * 1.52587890625e-05f;
  real second = (real(integer(noise >> 16u)) + 0.5f) * 1.52587890625e-05f;
  Dither dither = {first, first + second - 0.5f};
  return dither;
}

PIXEL_FN real nearest_code(real signal, IN(QuantizeConstants) k) {
  return floor(saturated(signal) * k.largest_code + 0.5f);
}

// Within half a step of black or white, triangular noise would be clipped and shift the mean. Uniform noise
// is used there, which also leaves black and white themselves alone.
PIXEL_FN real dithered_code(real signal, Dither dither, IN(QuantizeConstants) k) {
  real level = saturated(signal) * k.largest_code;
  mask near_end = level < 0.5f || level > k.largest_code - 0.5f;
  return min(floor(level + select(near_end, dither.flat_noise, dither.peaked_noise)), real(k.largest_code));
}

PIXEL_FN rgb dithered_codes(rgb c, Dither dither, IN(QuantizeConstants) k) {
  return make_rgb(dithered_code(c.r, dither, k), dithered_code(c.g, dither, k),
                  dithered_code(c.b, dither, k));
}

// For float output.
CONSTANTS(ClipConstants) { float low, high; };

PIXEL_FN rgb clip_signal(rgb c, IN(ClipConstants) k) {
  return make_rgb(limit(c.r, k.low, k.high), limit(c.g, k.low, k.high), limit(c.b, k.low, k.high));
}

MATH_END
#endif
