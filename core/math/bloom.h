// Bloom after Jimenez, "Next Generation Post Processing in Call of Duty: Advanced Warfare" (2014): a 13-tap
// downsample and a tent upsample, written as the texel weights that their bilinear taps amount to. Linear
// light.
#ifndef ISOLUME_MATH_BLOOM_H
#define ISOLUME_MATH_BLOOM_H

#include "core/math/exact.h"

MATH_BEGIN

const int kBloomGroupSide = 16;  // output pixels a GPU workgroup of the downsample, each way

// Bits of a bloom kernel's variant.
const int kBloomStraightAlpha = 1;
const int kBloomConserves = 2;

// The excess over `threshold`, eased in by a parabola from `knee` below it to `knee` above.
CONSTANTS(BrightConstants) { float threshold, knee, quarter_over_knee; };

PIXEL_FN rgb bright_part(rgba p, int variant, IN(BrightConstants) k) {
  rgb c = non_negative(p.color);
  real peak = largest(c);
  real excess = peak - k.threshold;
  real eased = limit(excess + k.knee, 0.0f, 2.0f * k.knee);
  real share = max(eased * k.quarter_over_knee * eased, excess) * reciprocal(peak);
  if ((variant & kBloomStraightAlpha) != 0) share = share * saturated(p.alpha);
  return scale(c, share);
}

// The 13 taps are five 4x4 boxes: one centred on the output pixel with weight 1/2, and four one texel off
// diagonally with 1/8 each. A box is summed along its rows first, and in pairs.
PIXEL_FN real sum_of_four(real a, real b, real c, real d) { return (a + b) + (c + d); }
PIXEL_FN rgb sum_of_four(rgb a, rgb b, rgb c, rgb d) { return add(add(a, b), add(c, d)); }

CONSTANTS(DownConstants) { Triple luminance; };  // over 16, for sums of a box

// A box's sum with its weight as alpha. Karis's 1 / (1 + luminance) keeps one bright pixel from flickering.
PIXEL_FN rgba weighted_box(rgb sum, bool tame_fireflies, IN(DownConstants) k) {
  if (!tame_fireflies) return make_rgba(sum, 1.0f);
  real weight = reciprocal(1.0f + weigh(sum, k.luminance));
  return make_rgba(scale(sum, weight), weight);
}

// `corners` is the sum_of_four of the upper left, upper right, lower left and lower right boxes.
PIXEL_FN rgb combine_boxes(rgba centre, rgba corners, bool tame_fireflies) {
  rgb sum = add(scale(centre.color, 4.0f), corners.color);
  if (!tame_fireflies) return scale(sum, 0.0078125f);
  return scale(sum, 0.0625f * reciprocal(4.0f * centre.alpha + corners.alpha));
}

// A 1-2-1 tent sampled bilinearly a quarter texel off centre, times 16. `inner_tap` is the coarse texel that
// holds the fine one; `near_tap` and `far_tap` follow on the side that the fine one leans to. Columns go
// first.
PIXEL_FN real tent(real back_tap, real inner_tap, real near_tap, real far_tap) {
  return (3.0f * back_tap + 7.0f * inner_tap) + (5.0f * near_tap + far_tap);
}

CONSTANTS(UpConstants) {
  BrightConstants bright;
  Triple coarse_weight;  // over 256, for the two tents
  float fine_weight;
};

PIXEL_FN rgb add_coarse(rgba fine, rgb tents, int variant, IN(UpConstants) k) {
  if ((variant & kBloomConserves) != 0) {
    // What is spread is first taken from where it was.
    rgb moved = subtract(tents, scale(bright_part(fine, variant, k.bright), 256.0f));
    return add(fine.color, multiply(moved, to_rgb(k.coarse_weight)));
  }
  return add(scale(fine.color, k.fine_weight), multiply(tents, to_rgb(k.coarse_weight)));
}

MATH_END
#endif
