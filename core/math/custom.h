// The operations that a custom pass is made of. Each takes and gives 32-bit words: a float as its bits, and
// a truth as all ones or all zeros. Integer operations are defined for every operand. Float operands are
// zero or normal, and such that the result is too; core/shader/custom/builder.h sees to that.
#ifndef ISOLUME_MATH_CUSTOM_H
#define ISOLUME_MATH_CUSTOM_H

#include "core/math/exact.h"

MATH_BEGIN

CONSTANTS(FourWords) { uint x, y, z, w; };
CONSTANTS(CustomConstants) { FourWords words[32]; };  // see core/shader/custom/program.h

PIXEL_FN word as_word(word x) { return x; }
PIXEL_FN word as_word(integer x) { return word(x); }
PIXEL_FN word as_word(real x) { return bits_of(x); }
PIXEL_FN word as_word(mask x) { return select(x, word(0xffffffffu), word(0u)); }

// Magnitudes under 2^-60 become 0 and those over 2^60 become 2^60: the product of any two is then normal.
PIXEL_FN real safe_factor(real x) {
  return select(abs(x) < 8.67361738e-19f, real(0.0f), limit(x, -1.15292150e+18f, 1.15292150e+18f));
}

// Denormals and NaN become 0, and infinity the largest float.
PIXEL_FN word normal_bits(word bits) {
  word magnitude = bits & 0x7fffffffu;
  return select(magnitude < 0x00800000u || magnitude > 0x7f800000u, word(0u),
                select(magnitude == 0x7f800000u, bits - 1u, bits));
}

PIXEL_FN real with_sign_of(real x, real magnitude) { return select(x < 0.0f, -magnitude, magnitude); }

PIXEL_FN real nearest_whole(real x) {
#ifdef NATIVE_MATH
  return roundEven(x);  // without NoContraction a compiler may fold (x + c) - c away
#else
  real magnitude = min(abs(x), real(8388608.0f));
  return select(magnitude < 8388608.0f, with_sign_of(x, (magnitude + 8388608.0f) - 8388608.0f), x);
#endif
}

PIXEL_FN word saturated_word(real value) {
  real x = limit(value, 0.0f, 4294967040.0f);
  mask high = x >= 2147483648.0f;
  return word(integer(select(high, x - 2147483648.0f, x))) | select(high, word(0x80000000u), word(0u));
}

// Devices round wide integers differently; both halves convert exactly, which leaves one rounded sum.
PIXEL_FN real from_halves(integer high, word bits) {
  return real(high) * 65536.0f + real(integer(bits & 0xffffu));
}

// clang-format off
// FLOAT and FLOATS take the floats `a`, and `a` and `b`; WORD and WORDS take words.
#define CUSTOM_OPERATIONS(FLOAT, FLOATS, WORD, WORDS) \
  FLOAT(negate, -a) \
  FLOAT(abs, abs(a)) \
  FLOAT(floor, floor(a)) \
  FLOAT(round, nearest_whole(a)) \
  FLOAT(bound, safe_factor(a)) \
  FLOAT(inverse, with_sign_of(a, reciprocal(max(abs(a), real(8.67361738e-19f))))) \
  FLOAT(sqrt, exact_sqrt(a)) \
  FLOAT(cbrt, exact_cbrt(a)) \
  FLOAT(exp2, exact_exp2(a)) \
  FLOAT(log2, exact_log2(a)) \
  FLOAT(sin_turns, sin_turns(a)) \
  FLOAT(cos_turns, cos_turns(a)) \
  FLOAT(to_int, integer(limit(a, -2147483648.0f, 2147483520.0f))) \
  FLOAT(to_uint, saturated_word(a)) \
  FLOATS(add, a + b) \
  FLOATS(subtract, a - b) \
  FLOATS(multiply, (a * b)) \
  FLOATS(min, min(a, b)) \
  FLOATS(max, max(a, b)) \
  FLOATS(pow, exact_pow(a, b)) \
  FLOATS(less, a < b) \
  FLOATS(less_equal, a <= b) \
  FLOATS(equal, a == b) \
  WORD(from_int, from_halves(integer(a) >> 16, a)) \
  WORD(from_uint, from_halves(integer(a >> 16u), a)) \
  WORD(normal_bits, normal_bits(a)) \
  WORD(hash, hash_word(a)) \
  WORD(bit_not, a ^ 0xffffffffu) \
  WORDS(bit_and, (a & b)) \
  WORDS(bit_or, a | b) \
  WORDS(bit_xor, a ^ b) \
  WORDS(shift_left, a << (b & 31u)) \
  WORDS(shift_right, a >> (b & 31u)) \
  WORDS(shift_signed, integer(a) >> integer(b & 31u)) \
  WORDS(int_add, a + b) \
  WORDS(int_subtract, a - b) \
  WORDS(int_multiply, (a * b)) \
  WORDS(uint_divide, select(b == 0u, word(0u), a / max(b, word(1u)))) \
  WORDS(int_min, min(integer(a), integer(b))) \
  WORDS(int_max, max(integer(a), integer(b))) \
  WORDS(int_equal, a == b) \
  WORDS(int_less, integer(a) < integer(b)) \
  WORDS(uint_less, a < b)

#define DEFINE_FLOAT(name, result) \
  PIXEL_FN word op_##name(word x) { real a = real_from_bits(x); return as_word(result); }
#define DEFINE_FLOATS(name, result) \
  PIXEL_FN word op_##name(word x, word y) { real a = real_from_bits(x), b = real_from_bits(y); return as_word(result); }
#define DEFINE_WORD(name, result) PIXEL_FN word op_##name(word a) { return as_word(result); }
#define DEFINE_WORDS(name, result) PIXEL_FN word op_##name(word a, word b) { return as_word(result); }
CUSTOM_OPERATIONS(DEFINE_FLOAT, DEFINE_FLOATS, DEFINE_WORD, DEFINE_WORDS)
#undef DEFINE_FLOAT
#undef DEFINE_FLOATS
#undef DEFINE_WORD
#undef DEFINE_WORDS
// clang-format on

PIXEL_FN word op_select(word condition, word a, word b) { return select(condition != 0u, a, b); }

// Common pairs of operations, with the same bits, in one trip through the CPU's registers.
PIXEL_FN word op_multiply_add(word a, word b, word c) { return op_add(op_multiply(a, b), c); }
PIXEL_FN word op_clamp(word a, word b, word c) { return op_min(op_max(a, b), c); }

MATH_END
#endif
