// OKLab (Ottosson 2020), and gamut compression along its lines of constant lightness and hue.
#ifndef ISOLUME_MATH_CONVERT_H
#define ISOLUME_MATH_CONVERT_H

#include "core/math/exact.h"

MATH_BEGIN

CONSTANTS(OklabConstants) {
  Rows rgb_to_lms, lms_to_rgb, roots_to_lab, lab_to_roots;
  float ceiling, ceiling_lightness;  // the largest channel value in gamut, and its cube root
  float knee, search_end;            // the share of the gamut's chroma that is left alone, and its reciprocal
};

// Large values are held back so that the cube stays finite.
PIXEL_FN real cubed(real x) {
  real held = limit(x, -1048576.0f, 1048576.0f);
  return held * held * held;
}

PIXEL_FN rgb cone_roots(rgb c, IN(OklabConstants) k) {
  rgb lms = transform(k.rgb_to_lms, c);
  return EACH(exact_cbrt, lms);
}

PIXEL_FN rgb from_cone_roots(rgb roots, IN(OklabConstants) k) {
  return transform(k.lms_to_rgb, EACH(cubed, roots));
}

PIXEL_FN rgb encode_oklab(rgb c, IN(OklabConstants) k) { return transform(k.roots_to_lab, cone_roots(c, k)); }
PIXEL_FN rgb decode_oklab(rgb lab, IN(OklabConstants) k) {
  return from_cone_roots(transform(k.lab_to_roots, lab), k);
}

PIXEL_FN mask in_gamut(rgb c, IN(OklabConstants) k) { return smallest(c) >= 0.0f && largest(c) <= k.ceiling; }

// Bisects for the factor on chroma that reaches the gamut's edge. Chroma past the knee is then eased toward
// that edge; with a knee of 1, colours in gamut stay and the others land on the edge.
PIXEL_FN rgb compress_gamut(rgb c, IN(OklabConstants) k) {
  rgb roots = cone_roots(c, k);
  real lightness = weigh(roots, k.roots_to_lab.r);
  rgb chroma = subtract(roots, grey(lightness));
  rgb axis = grey(limit(lightness, 0.0f, k.ceiling_lightness));
  mask inside = in_gamut(c, k);
  real edge = select(inside, real(1.0f), real(0.0f));
  real stride = select(inside, real(k.search_end - 1.0f), real(1.0f));
  for (int halving = 0; halving < 14; ++halving) {
    stride = stride * 0.5f;
    edge =
        select(in_gamut(from_cone_roots(add(axis, scale(chroma, edge + stride)), k), k), edge + stride, edge);
  }
  real past_knee = max(1.0f - k.knee * edge, real(0.0f));
  real room = (1.0f - k.knee) * edge;
  real factor =
      min(k.knee * edge + room * past_knee * reciprocal(max(room + past_knee, real(1e-12f))), real(1.0f));
  rgb moved = non_negative(from_cone_roots(add(axis, scale(chroma, factor)), k));
  return choose(inside && edge + 2.0f * stride >= k.search_end, c, EACH_WITH(min, moved, real(k.ceiling)));
}

MATH_END
#endif
