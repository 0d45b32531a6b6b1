// Horizon-based ambient occlusion with GTAO's cosine-weighted slice integral (Jimenez, Wu, Pesce and Jarabo
// 2016). As in HBAO (Bavoil, Sainz and Dimitrov 2008), each rise of the horizon counts with the falloff of
// the sample that caused it. Horizons are measured from the tangent plane, so that a bare plane occludes
// nothing at any tilt. Depth is planar distance with 0 for sky; rgb serves as an XYZ vector in view space.
#ifndef ISOLUME_MATH_SSAO_H
#define ISOLUME_MATH_SSAO_H

#include "core/math/depth.h"

MATH_BEGIN

CONSTANTS(NormalConstants) {
  Rays rays;
  Rows to_view;
  int stride;  // frame pixels for each working pixel
  int reach;   // working pixels between the depths that a normal is rebuilt from
};

PIXEL_FN rgb normalised(rgb v) { return scale(v, rough_rsqrt(inner(v, v))); }

// A stored normal in view space; one of no length faces the camera.
PIXEL_FN rgb stored_normal(rgb raw, IN(NormalConstants) k) {
  rgb n = transform(k.to_view, EACH(clean, raw));
  return choose(inner(n, n) > 1e-12f, normalised(n), make_rgb(0.0f, 0.0f, 1.0f));
}

// Five depths along one axis; 0 outside the image.
struct DepthLine {
  real far_before, before, centre, after, far_after;
};

// How far three depths in a row are from a straight line. A step of `jump` or more is to another surface.
PIXEL_FN real bend_of(real centre, real next, real beyond, real jump) {
  real rise = next - centre;
  real bend = select(beyond > 0.0f && abs(beyond - next) < jump, abs(beyond - next - rise), jump);
  return select(next > 0.0f && abs(rise) < jump, bend, real(1e30f));
}

// The surface's direction along an axis (dx, dy), from the side whose depths continue more nearly straight.
PIXEL_FN rgb surface_tangent(DepthLine z, real x, real y, float dx, float dy, IN(Rays) rays) {
  real jump = spread(z.centre, rays) * (128.0f * (dx + dy) * rays.step_x);  // steeper than 89.5 degrees
  real bend_before = bend_of(z.centre, z.before, z.far_before, jump);
  real bend_after = bend_of(z.centre, z.after, z.far_after, jump);
  mask forward = bend_after <= bend_before;
  real side = select(forward, real(1.0f), real(-1.0f));
  real neighbour = select(min(bend_before, bend_after) < 1e30f, select(forward, z.after, z.before), z.centre);
  rgb there = view_position(x + side * dx, y + side * dy, neighbour, rays);
  return normalised(scale(subtract(there, view_position(x, y, z.centre, rays)), side));
}

PIXEL_FN rgb rebuilt_normal(DepthLine across, DepthLine down, real x, real y, IN(NormalConstants) k) {
  float reach = float(k.reach);
  rgb n = settle(outer(surface_tangent(down, x, y, 0.0f, reach, k.rays),
                       surface_tangent(across, x, y, reach, 0.0f, k.rays)));
  return choose(inner(n, n) > 1e-24f, normalised(n), make_rgb(0.0f, 0.0f, 1.0f));
}

CONSTANTS(HorizonConstants) {
  Rays rays;
  float radius, inverse_radius_squared;
  float thinness;                    // 1 / thickness^2 - 1
  float bias;                        // heights under this share of the depth are its rounding, not occluders
  float pixels_per_x, pixels_per_y;  // reciprocals of the rays' steps
  float last_x, last_y;
  float slice_cos, slice_sin;  // the turn from one slice to the next
  float inverse_slices, inverse_steps;
  int slices, steps;
};

// The shaded point.
struct Receiver {
  real x, y;
  rgb position, normal, view, right, up;
  real facing;  // normal . view
  real pixels_per_unit, jitter, floor_height;
  real slice_cos, slice_sin;
};

PIXEL_FN Receiver make_receiver(integer x, integer y, real depth, rgb normal, IN(HorizonConstants) k) {
  Receiver r;
  real z = select(depth > 0.0f, depth, real(1.0f));
  r.x = real(x);
  r.y = real(y);
  r.position = view_position(r.x, r.y, z, k.rays);
  rgb ray = view_position(r.x, r.y, 1.0f, k.rays);
  r.view = normalised(make_rgb(-ray.r * k.rays.perspective, -ray.g * k.rays.perspective, 1.0f));
  r.right = normalised(make_rgb(r.view.b, 0.0f, -r.view.r));
  r.up = outer(r.view, r.right);
  real facing = inner(normal, r.view);
  r.normal =
      scale(normal, select(facing < -0.1f, real(-1.0f), real(1.0f)));  // the back of a two-sided surface
  r.facing = max(abs(facing), real(0.001f));
  r.pixels_per_unit = reciprocal(spread(z, k.rays));
  r.floor_height = z * k.bias;
  // Each pixel of a 4x4 block has its own turn and first step; the blur averages over exactly such a block.
  integer cell = (((x ^ y) & 1) << 3) | ((y & 1) << 2) | ((x ^ y) & 2) | ((y >> 1) & 1);
  real turn = (real(cell) + 0.5f) * 0.03125f * k.inverse_slices;
  r.slice_cos = sin_turns(0.25f - turn);
  r.slice_sin = sin_turns(turn);
  r.jitter = (real((cell * 7 + 3) & 15) + 0.5f) * 0.0625f;
  return r;
}

PIXEL_FN Receiver next_slice(Receiver r, IN(HorizonConstants) k) {
  real turned_cos = r.slice_cos * k.slice_cos - r.slice_sin * k.slice_sin;
  r.slice_sin = r.slice_sin * k.slice_cos + r.slice_cos * k.slice_sin;
  r.slice_cos = turned_cos;
  return r;
}

// Half of a slice: a half-plane through the view vector, and the march along it so far.
struct March {
  real step_x, step_y;  // one pixel along the longer axis
  real reach;           // the radius, in such steps
  rgb along;            // the tangent line, as long as the normal's projection
  real lean;            // the normal's component toward this side
  real hidden;          // the integral up to the horizon
  real weight;          // the falloff at the last sample within the radius
  real occlusion;
};

// `side` is 1 or -1. What does not depend on it is computed once for both.
PIXEL_FN March begin_march(Receiver r, float side, IN(HorizonConstants) k) {
  rgb outward = add(scale(r.right, r.slice_cos), scale(r.up, r.slice_sin));
  real lean = inner(r.normal, outward);
  real shift = outward.b * r.pixels_per_unit * k.rays.perspective;
  real dx = (outward.r + r.position.r * shift) * k.pixels_per_x;
  real dy = (outward.g + r.position.g * shift) * k.pixels_per_y;
  real longer = max(abs(dx), abs(dy));
  March m;
  m.step_x = dx * reciprocal(longer) * side;
  m.step_y = dy * reciprocal(longer) * side;
  m.reach = longer * (k.radius * r.pixels_per_unit);
  m.along = scale(subtract(scale(outward, r.facing), scale(r.view, lean)), side);
  m.lean = lean * side;
  m.hidden = 0.0f;
  m.weight = 1.0f;
  m.occlusion = 0.0f;
  return m;
}

struct Probe {
  real x, y;  // a pixel of the image
};

// Steps crowd toward the receiver, where contact shadows are. Past the border they slide along it, which is
// the best guess at what lies outside.
PIXEL_FN Probe probe_at(Receiver r, March m, int index, IN(HorizonConstants) k) {
  real t = (float(index) + r.jitter) * k.inverse_steps;
  real travel = 1.0f + m.reach * (t * (0.35f + 0.55f * t));
  Probe p = {limit(floor(r.x + 0.5f + m.step_x * travel), 0.0f, k.last_x),
             limit(floor(r.y + 0.5f + m.step_y * travel), 0.0f, k.last_y)};
  return p;
}

PIXEL_FN March march_to(Receiver r, March m, Probe p, real depth, IN(HorizonConstants) k) {
  rgb offset = subtract(view_position(p.x, p.y, depth, k.rays), r.position);
  real nearer = max(offset.b, real(0.0f));
  real squared = inner(offset, offset);
  real weight = 1.0f - (squared + k.thinness * nearer * nearer) * k.inverse_radius_squared;
  real height = inner(offset, r.normal) - r.floor_height;
  real run = inner(offset, m.along);
  // With c the cosine of the elevation e, the slice hides facing * sin^2 e + lean * (e - sin e cos e),
  // halved.
  real c = run * rough_rsqrt(height * height + run * run);
  real sin_squared = 1.0f - c * c;
  real segment = 1.57079637f - c * (1.57079637f + sin_squared * (0.4074907f + 0.194102839f * c * c));
  real hidden = r.facing * sin_squared + m.lean * segment;
  // A rise counts with the falloff of its two ends; most of its angle lies toward the nearer one.
  real weights = 0.6f * weight + 1.4f * m.weight;
  mask within = depth > 0.0f && weights > 0.0f;
  // A sample under 6 degrees hides next to nothing, unless it has slid off the slice and only seems high.
  mask rises = within && height * abs(height) > 0.01f * squared && hidden > m.hidden;
  m.occlusion = m.occlusion + select(rises, (hidden - m.hidden) * weights, real(0.0f));
  m.hidden = select(rises, hidden, m.hidden);
  m.weight = select(within, max(weight, real(0.0f)), m.weight);
  return m;
}

// `total` is the sum of March::occlusion over both sides of every slice.
PIXEL_FN real visibility(real total, real depth, IN(HorizonConstants) k) {
  return select(depth > 0.0f, saturated(1.0f - total * 0.25f * k.inverse_slices), real(1.0f));
}

// Neighbours count while their depth is within a few pixels' width of the surface, and half the radius.
CONSTANTS(FilterConstants) {
  Rays rays;
  float tolerance_per_spread, largest_tolerance;
  float intensity, power;
};

PIXEL_FN real inverse_tolerance(real depth, IN(FilterConstants) k) {
  return reciprocal(min(spread(depth, k.rays) * k.tolerance_per_spread, real(k.largest_tolerance)));
}

PIXEL_FN real depth_weight(real depth, real expected, real per_distance) {
  return select(depth > 0.0f, max(1.0f - abs(depth - expected) * per_distance, real(0.0f)), real(0.0f));
}

// Taps of 1/2, 1, 1, 1, 1/2 along the surface's slope. `v` holds the visibilities at the depths `z`.
PIXEL_FN real blur_line(DepthLine z, DepthLine v, IN(FilterConstants) k) {
  real rise_before = select(z.before > 0.0f, z.centre - z.before, real(-1e10f));
  real rise_after = select(z.after > 0.0f, z.after - z.centre, real(1e10f));
  real slope = limit(0.0f, min(rise_before, rise_after), max(rise_before, rise_after));
  real per_distance = inverse_tolerance(z.centre, k);
  real w0 = 0.5f * depth_weight(z.far_before, z.centre - 2.0f * slope, per_distance);
  real w1 = depth_weight(z.before, z.centre - slope, per_distance);
  real w3 = depth_weight(z.after, z.centre + slope, per_distance);
  real w4 = 0.5f * depth_weight(z.far_after, z.centre + 2.0f * slope, per_distance);
  real change = (w0 * (v.far_before - v.centre) + w1 * (v.before - v.centre)) +
                (w3 * (v.after - v.centre) + w4 * (v.far_after - v.centre));
  return select(z.centre > 0.0f, v.centre + change * reciprocal(1.0f + (w0 + w1) + (w3 + w4)), real(1.0f));
}

// Of the four half-resolution pixels around a full-resolution one.
struct Quad {
  real a, b, c, d;
};

// A pixel that matches none of the four is unoccluded.
PIXEL_FN real upsample_visibility(real depth, Quad z, Quad v, IN(FilterConstants) k) {
  real per_distance = inverse_tolerance(depth, k);
  real wa = depth_weight(z.a, depth, per_distance);
  real wb = depth_weight(z.b, depth, per_distance);
  real wc = depth_weight(z.c, depth, per_distance);
  real wd = depth_weight(z.d, depth, per_distance);
  real occluded = (wa * (1.0f - v.a) + wb * (1.0f - v.b)) + (wc * (1.0f - v.c) + wd * (1.0f - v.d));
  real blended = 1.0f - occluded * reciprocal(max((wa + wb) + (wc + wd), real(0.01f)));
  return select(depth > 0.0f, blended, real(1.0f));
}

PIXEL_FN real shape_visibility(real v, IN(FilterConstants) k) {
  real shaped = saturated(1.0f - (1.0f - v) * k.intensity);
  if (k.power != 1.0f) shaped = exact_pow(shaped, k.power);
  return shaped;
}

// Takes away the hidden share of the ambient light, which is at most the colour itself.
PIXEL_FN real darken_ambient(real color, real raw_ambient, real v) {
  return color - limit(clean(raw_ambient), 0.0f, max(color, real(0.0f))) * (1.0f - v);
}

PIXEL_FN rgb darken_ambient(rgb c, rgb ambient, real v) {
  return make_rgb(darken_ambient(c.r, ambient.r, v), darken_ambient(c.g, ambient.g, v),
                  darken_ambient(c.b, ambient.b, v));
}

MATH_END
#endif
