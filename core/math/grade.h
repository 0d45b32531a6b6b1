// Colour grading, linear light in and out. A step whose settings are neutral is skipped, and changes no bit.
#ifndef ISOLUME_MATH_GRADE_H
#define ISOLUME_MATH_GRADE_H

#include "core/math/transfer.h"

MATH_BEGIN

// The signal that lift, gamma, gain and the CDL work on: the kernel's variant.
const int kGradeLinear = 0;
const int kGradeSrgb = 1;
const int kGradeAcescct = 2;

CONSTANTS(GradeConstants) {
  Rows matrix;  // white balance, then the channel mixer
  Triple luminance;
  Triple lift, inverse_gamma, gain;
  Triple slope, offset, power;
  PowerCurve srgb_encoding, srgb_decoding;
  LogCurve log_encoding, log_decoding;
  float shadows, highlights, contrast, saturation, vibrance, cdl_saturation;
  int use_matrix, use_wheels, use_cdl, cdl_clamps;
};

// Negative values pass through.
PIXEL_FN real signed_power(real x, float power) { return settle(select(x < 0.0f, x, exact_pow(x, power))); }

PIXEL_FN rgb signed_power(rgb c, IN(Triple) power) {
  return make_rgb(signed_power(c.r, power.r), signed_power(c.g, power.g), signed_power(c.b, power.b));
}

// Gains in stops, which fade in over the four stops below and above middle grey.
PIXEL_FN rgb shadows_and_highlights(rgb c, IN(GradeConstants) k) {
  real quarter_stops = (exact_log2(weigh(c, k.luminance)) + 2.47393119f) * 0.25f;
  real stops = k.shadows * smooth_ramp(-quarter_stops) + k.highlights * smooth_ramp(quarter_stops);
  return settle(scale(c, exact_exp2(stops)));
}

// A straight line through middle grey in log space.
PIXEL_FN real apply_contrast(real x, float contrast) {
  return settle(0.18f * signed_power(x * 5.55555534f, contrast));
}

PIXEL_FN rgb lift_gamma_gain(rgb c, IN(GradeConstants) k) {
  rgb lifted = add(c, multiply(to_rgb(k.lift), subtract(grey(1.0f), c)));
  return signed_power(multiply(lifted, to_rgb(k.gain)), k.inverse_gamma);
}

// ASC CDL 1.2. It clamps to 0..1 on a display signal only.
PIXEL_FN rgb asc_cdl(rgb signal, IN(GradeConstants) k) {
  rgb c = add(multiply(signal, to_rgb(k.slope)), to_rgb(k.offset));
  if (k.cdl_clamps != 0) c = saturated(c);
  c = signed_power(c, k.power);
  c = blend(grey(inner(c, make_rgb(0.2126f, 0.7152f, 0.0722f))), c, k.cdl_saturation);
  if (k.cdl_clamps != 0) c = saturated(c);
  return settle(c);
}

PIXEL_FN rgb grade_signal(rgb light, int space, IN(GradeConstants) k) {
  rgb c = light;
  if (space == kGradeSrgb) c = encode_srgb(c, k.srgb_encoding);
  if (space == kGradeAcescct) c = encode_log(c, k.log_encoding);
  if (k.use_wheels != 0) c = lift_gamma_gain(c, k);
  if (k.use_cdl != 0) c = asc_cdl(c, k);
  if (space == kGradeSrgb) c = decode_power(c, k.srgb_decoding);
  if (space == kGradeAcescct) c = decode_log(c, k.log_decoding);
  return settle(c);
}

// About luminance. Vibrance is saturation that fades out as a colour nears the edge of the gamut.
PIXEL_FN rgb saturate_color(rgb c, IN(GradeConstants) k) {
  real amount = k.saturation;
  if (k.vibrance != 0.0f) {
    real greyness = saturated(smallest(c) * reciprocal(max(largest(c), real(1e-12f))));
    amount = amount * (1.0f + k.vibrance * greyness);
  }
  return blend(grey(weigh(c, k.luminance)), c, amount);
}

PIXEL_FN rgb grade(rgb light, int space, IN(GradeConstants) k) {
  rgb c = light;
  if (k.use_matrix != 0) c = settle(transform(k.matrix, c));
  if (k.shadows != 0.0f || k.highlights != 0.0f) c = shadows_and_highlights(c, k);
  if (k.contrast != 1.0f) c = EACH_WITH(apply_contrast, c, k.contrast);
  if (k.use_wheels != 0 || k.use_cdl != 0) c = grade_signal(c, space, k);
  if (k.saturation != 1.0f || k.vibrance != 0.0f) c = saturate_color(c, k);
  return c;
}

MATH_END
#endif
