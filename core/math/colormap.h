// A number to a colour, through a table that the host has interpolated in OKLab.
#ifndef ISOLUME_MATH_COLORMAP_H
#define ISOLUME_MATH_COLORMAP_H

#include "core/math/exact.h"

MATH_BEGIN

// The table has this many steps (255 * 32, so that the stops of common maps fall on entries), one spare
// entry, and then the under, over and NaN colours.
const int kColormapSteps = 8160;
const int kExtremesGroupSide = 64;  // pixels a GPU workgroup, each way

// A kernel's variant: 0 to 3 for a channel, or one of these; plus kColormapLog.
const int kColormapLuminance = 4;
const int kColormapDistance = 5;  // planar distance, where 0 is sky
const int kColormapLog = 8;

CONSTANTS(ColormapConstants) {
  Triple luminance;
  float low, high;  // a given range
};

struct Reading {
  real value;
  mask missing;  // NaN, or sky
  mask usable;   // counts toward an automatic range
};

// Infinity becomes the largest settled value, so that it lies outside any range.
PIXEL_FN real bounded(real raw) {
  return settle(select(is_finite(raw), raw, real_from_bits((bits_of(raw) & 0x80000000u) | 0x4f800000u)));
}

// `p` may be raw.
PIXEL_FN Reading read_value(rgba p, int variant, IN(ColormapConstants) k) {
  int source = variant & 7;
  Reading r;
  if (source == kColormapLuminance) {
    r.value = settle(weigh(EACH(bounded, p.color), k.luminance));
    r.missing = is_nan(p.color.r) || is_nan(p.color.g) || is_nan(p.color.b);
    r.usable = is_finite(p.color.r) && is_finite(p.color.g) && is_finite(p.color.b);
  } else {
    real raw = source == 1 ? p.color.g : source == 2 ? p.color.b : source == 3 ? p.alpha : p.color.r;
    r.value = bounded(raw);
    r.missing = is_nan(raw);
    if (source == kColormapDistance) r.missing = r.value == 0.0f;
    r.usable = is_finite(raw) && !r.missing;
  }
  if ((variant & kColormapLog) != 0) r.usable = r.usable && r.value > 0.0f;
  return r;
}

// Integers in the order of the floats, and never 0: extremes are found with integer atomics.
PIXEL_FN word order_key(real x) {
  return bits_of(x) ^ select(x < 0.0f, word(0xffffffffu), word(0x80000000u));
}
PIXEL_FN real from_order_key(word key) {
  return real_from_bits(key ^ select(key < 0x80000000u, word(0xffffffffu), word(0x80000000u)));
}

// From the largest inverted key and the largest key; both are 0 if no pixel was usable.
PIXEL_FN rgb found_range(word inverted_low, word high) {
  word one = 0xbf800000u;
  return make_rgb(from_order_key(select(high == 0u, one, inverted_low ^ 0xffffffffu)),
                  from_order_key(select(high == 0u, one, high)), 0.0f);
}

struct Axis {
  real low, high, origin, steps_per_unit;
};

PIXEL_FN real along_axis(real value, int variant) {
  return (variant & kColormapLog) != 0 ? exact_log2(value) : value;
}

PIXEL_FN Axis make_axis(real low, real high, int variant) {
  Axis axis = {low, high, along_axis(low, variant), 0.0f};
  real span = along_axis(high, variant) - axis.origin;
  axis.steps_per_unit =
      select(span > 1e-20f, float(kColormapSteps) * reciprocal(max(span, real(1e-20f))), real(0.0f));
  return axis;
}

struct TablePlace {
  integer entry;
  real fraction;  // toward the next entry
};

PIXEL_FN TablePlace table_place(Reading r, Axis axis, int variant) {
  real place =
      limit((along_axis(r.value, variant) - axis.origin) * axis.steps_per_unit, 0.0f, float(kColormapSteps));
  place = select(r.value < axis.low, real(float(kColormapSteps + 2)), place);
  place = select(r.value > axis.high, real(float(kColormapSteps + 3)), place);
  place = select(r.missing, real(float(kColormapSteps + 4)), place);
  TablePlace found = {integer(place), place - floor(place)};
  return found;
}

MATH_END
#endif
