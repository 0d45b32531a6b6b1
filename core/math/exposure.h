// Exposure: a gain, given or metered from a histogram of log luminance. Scene-linear in and out.
#ifndef ISOLUME_MATH_EXPOSURE_H
#define ISOLUME_MATH_EXPOSURE_H

#include "core/math/exact.h"

MATH_BEGIN

CONSTANTS(GainConstants) { float gain; };

PIXEL_FN rgb expose(rgb c, IN(GainConstants) k) { return scale(c, k.gain); }

// Bin 0 is 2^-20 and below; bin 255 is 2^20 and above.
const int kHistogramBins = 256;
const int kHistogramGroupSide = 64;  // sampled pixels a GPU workgroup, each way

CONSTANTS(HistogramConstants) {
  Triple luminance;
  float step_x, origin_x, step_y, origin_y;  // pixel to -1..1
  float falloff, least_weight;               // metering weight is 16 * (1 - falloff * r^2), or this if more
  float ignored_up_to;                       // a pixel with no channel above this has no vote
  int row_stride;                            // keeps the sum of all weights within 32 bits
};

// A pixel's weight is split between two bins in sixteenths, so that the reading moves smoothly.
struct Vote {
  integer bin, lower, upper;  // what bin and bin + 1 get
};

PIXEL_FN Vote histogram_vote(rgb c, real x, real y, IN(HistogramConstants) k) {
  integer place = integer(limit((exact_log2(weigh(c, k.luminance)) + 20.0f) * 102.0f + 0.5f, 0.0f, 4079.0f));
  real u = x * k.step_x + k.origin_x;
  real v = y * k.step_y + k.origin_y;
  real metered = max(16.5f - 16.0f * k.falloff * (u * u + v * v), real(k.least_weight));
  integer weight = integer(select(largest(c) > k.ignored_up_to, metered, real(0.0f)));
  Vote vote;
  vote.bin = place >> 4;
  vote.upper = weight * (place & 15);
  vote.lower = (weight << 4) - vote.upper;
  return vote;
}

CONSTANTS(MeterConstants) { float low_share, high_share, log_key, least_ev, most_ev, compensation; };

// The band's mean bin is the sum over bins of the share of the band that lies above each. No term can rise
// when the picture darkens, so neither can the sum, however it rounds.
PIXEL_FN real band_above(integer up_to_here, integer total, IN(MeterConstants) k) {
  real low = real(total) * k.low_share;
  real high = real(total) * k.high_share;
  return saturated((high - real(up_to_here)) * reciprocal(max(high - low, real(0.001f))));
}

// The gain, the gain in stops before compensation, and the metered luminance in stops.
PIXEL_FN rgb meter_reading(real mean_bin, IN(MeterConstants) k) {
  real stops = mean_bin * 0.156862751f - 20.0f;
  real ev = limit(k.log_key - stops, k.least_ev, k.most_ev);
  return make_rgb(exact_exp2(ev + k.compensation), ev, stops);
}

MATH_END
#endif
