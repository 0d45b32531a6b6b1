// Any depth convention as planar distance, with 0 for sky; and view-space positions from it.
#ifndef ISOLUME_MATH_DEPTH_H
#define ISOLUME_MATH_DEPTH_H

#include "core/math/exact.h"

MATH_BEGIN

const int kPlanarDepth = 0;
const int kRadialDepth = 1;
const int kHardwareDepth = 2;

// See ViewRays in core/graph/camera.h. `perspective` is 1 or 0, and `parallel` is the other.
CONSTANTS(Rays) { float step_x, origin_x, step_y, origin_y, perspective, parallel; };

// See DepthCurve in core/graph/camera.h.
CONSTANTS(DepthConstants) {
  Rays rays;
  float far_value, toward_near, numerator_slope, numerator_offset, denominator_slope, denominator_offset;
  uint sky_bits;  // of the smallest distance that is sky
};

// How much a pixel has grown at distance z.
PIXEL_FN real spread(real z, IN(Rays) rays) { return z * rays.perspective + rays.parallel; }

PIXEL_FN rgb view_position(real x, real y, real z, IN(Rays) rays) {
  real s = spread(z, rays);
  return make_rgb((x * rays.step_x + rays.origin_x) * s, (y * rays.step_y + rays.origin_y) * s, -z);
}

// `stored` is raw. A distance's sign is dropped, since some renderers write view-space Z. The result is 0, or
// from 2^-20 to 2^30.
PIXEL_FN real planar_distance(real stored, real x, real y, int convention, IN(DepthConstants) k) {
  real z;
  mask sky;
  if (convention == kHardwareDepth) {
    real t = (clean(stored) - k.far_value) * k.toward_near;
    sky = !is_finite(stored) || t <= 0.0f;
    z = (t * k.numerator_slope + k.numerator_offset) *
        reciprocal(max(t * k.denominator_slope + k.denominator_offset, real(1e-12f)));
  } else {
    word magnitude = bits_of(stored) & 0x7fffffffu;
    sky = magnitude == 0u || magnitude >= k.sky_bits;
    z = abs(clean(stored));
    if (convention == kRadialDepth) {
      rgb ray = view_position(x, y, 1.0f, k.rays);
      z = z * reciprocal(exact_sqrt(inner(ray, ray)));
    }
  }
  return select(sky, real(0.0f), limit(z, 9.53674316e-07f, 1073741824.0f));
}

MATH_END
#endif
