// Three lanes as a colour or a vector. Every sum has one fixed order.
#ifndef ISOLUME_MATH_RGB_H
#define ISOLUME_MATH_RGB_H

#include "core/math/language.h"

MATH_BEGIN

struct rgb {
  real r, g, b;
};

struct rgba {
  rgb color;
  real alpha;
};

CONSTANTS(Triple) { float r, g, b, unused; };
CONSTANTS(Rows) { Triple r, g, b; };  // a 3x3 matrix on column vectors
CONSTANTS(NoConstants) { uint unused; };

PIXEL_FN rgb make_rgb(real r, real g, real b) {
  rgb c = {r, g, b};
  return c;
}

PIXEL_FN rgba make_rgba(rgb color, real alpha) {
  rgba p = {color, alpha};
  return p;
}

// Applies a function of one lane, or of a lane and one more argument, to each channel.
#define EACH(function, c) make_rgb(function((c).r), function((c).g), function((c).b))
#define EACH_WITH(function, c, argument) \
  make_rgb(function((c).r, argument), function((c).g, argument), function((c).b, argument))

PIXEL_FN real limit(real x, real low, real high) { return min(max(x, low), high); }
PIXEL_FN real saturated(real x) { return limit(x, 0.0f, 1.0f); }
PIXEL_FN real blend(real a, real b, real t) { return a + (b - a) * t; }

PIXEL_FN rgb grey(real x) { return make_rgb(x, x, x); }
PIXEL_FN rgb to_rgb(IN(Triple) t) { return make_rgb(t.r, t.g, t.b); }
PIXEL_FN rgb add(rgb a, rgb b) { return make_rgb(a.r + b.r, a.g + b.g, a.b + b.b); }
PIXEL_FN rgb subtract(rgb a, rgb b) { return make_rgb(a.r - b.r, a.g - b.g, a.b - b.b); }
PIXEL_FN rgb multiply(rgb a, rgb b) { return make_rgb(a.r * b.r, a.g * b.g, a.b * b.b); }
PIXEL_FN rgb scale(rgb c, real s) { return make_rgb(c.r * s, c.g * s, c.b * s); }
PIXEL_FN rgb blend(rgb a, rgb b, real t) { return add(a, scale(subtract(b, a), t)); }
PIXEL_FN rgb saturated(rgb c) { return EACH(saturated, c); }
PIXEL_FN rgb non_negative(rgb c) { return EACH_WITH(max, c, real(0.0f)); }
PIXEL_FN real largest(rgb c) { return max(max(c.r, c.g), c.b); }
PIXEL_FN real smallest(rgb c) { return min(min(c.r, c.g), c.b); }
PIXEL_FN real inner(rgb a, rgb b) { return a.r * b.r + a.g * b.g + a.b * b.b; }
PIXEL_FN real weigh(rgb c, IN(Triple) weights) { return inner(c, to_rgb(weights)); }
PIXEL_FN rgb transform(IN(Rows) m, rgb c) { return make_rgb(weigh(c, m.r), weigh(c, m.g), weigh(c, m.b)); }

PIXEL_FN rgb choose(mask condition, rgb a, rgb b) {
  return make_rgb(select(condition, a.r, b.r), select(condition, a.g, b.g), select(condition, a.b, b.b));
}

PIXEL_FN rgb outer(rgb a, rgb b) {
  return make_rgb(a.g * b.b - a.b * b.g, a.b * b.r - a.r * b.b, a.r * b.g - a.g * b.r);
}

// What every pass's output goes through: magnitudes under 2^-60 become +0 and those over 2^32 become 2^32, so
// that the next pass can multiply two values without meeting a denormal, an infinity or a signed zero.
PIXEL_FN real settle(real x) {
  return select(abs(x) < 8.67361738e-19f, real(0.0f), limit(x, -4294967296.0f, 4294967296.0f));
}

PIXEL_FN rgb settle(rgb c) { return EACH(settle, c); }

// These two read the bits, so they are safe on input that has not been cleaned.
PIXEL_FN mask is_finite(real x) { return (bits_of(x) & 0x7fffffffu) < 0x7f800000u; }
PIXEL_FN mask is_nan(real x) { return (bits_of(x) & 0x7fffffffu) > 0x7f800000u; }

// NaN to 0, and infinity to the largest half of its sign.
PIXEL_FN real repair(real x) {
  word replacement = select(is_nan(x), word(0u), (bits_of(x) & 0x80000000u) | 0x477fe000u);
  return real_from_bits(select(is_finite(x), bits_of(x), replacement));
}

PIXEL_FN real clean(real x) { return settle(repair(x)); }

MATH_END
#endif
