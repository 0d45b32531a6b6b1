// Scenes of planes, spheres and boxes in view space, traced in float64: their depth, their normals, and the
// ambient occlusion that they really have.
#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include "core/graph/frame.h"

namespace isolume::test {

struct Vec {
  double x = 0, y = 0, z = 0;
  Vec operator+(Vec b) const { return {x + b.x, y + b.y, z + b.z}; }
  Vec operator-(Vec b) const { return {x - b.x, y - b.y, z - b.z}; }
  Vec operator*(double s) const { return {x * s, y * s, z * s}; }
  double dot(Vec b) const { return x * b.x + y * b.y + z * b.z; }
  Vec cross(Vec b) const { return {y * b.z - z * b.y, z * b.x - x * b.z, x * b.y - y * b.x}; }
  double length() const { return std::sqrt(dot(*this)); }
  Vec unit() const { return *this * (1 / length()); }
};

struct HalfSpace {
  Vec point, normal;
};

struct Sphere {
  Vec centre;
  double radius;
};

struct SurfaceHit {
  double t = INFINITY;
  Vec normal;
};

struct AnalyticScene {
  std::vector<std::vector<HalfSpace>> solids;  // each the intersection of its half-spaces
  std::vector<Sphere> spheres;

  SurfaceHit trace(Vec from, Vec ray) const {
    SurfaceHit best;
    for (const auto& solid : solids) {
      SurfaceHit enter{-HUGE_VAL};
      double leave = INFINITY;
      for (const HalfSpace& face : solid) {
        const double rate = face.normal.dot(ray), t = face.normal.dot(face.point - from) / rate;
        if (rate < 0 && t > enter.t) enter = {t, face.normal};
        if (rate >= 0) leave = std::min(leave, t);
      }
      if (enter.t > 0 && enter.t < leave && enter.t < best.t) best = enter;
    }
    for (const Sphere& sphere : spheres) {
      const Vec offset = sphere.centre - from;
      const double a = ray.dot(ray), b = offset.dot(ray);
      const double t = (b - std::sqrt(b * b - a * (offset.dot(offset) - sphere.radius * sphere.radius))) / a;
      if (t > 0 && t < best.t) best = {t, (ray * t - offset).unit()};
    }
    return best;
  }

  // Cosine-weighted rays on a Fibonacci spiral; a hit at distance d hides 1 - (d / radius)^2.
  double visibility(Vec point, Vec normal, double radius) const {
    constexpr int kRays = 400;
    const Vec u = normal.cross({0.3, 0.5, 0.81}).unit(), v = normal.cross(u);
    double hidden = 0;
    for (int i = 0; i < kRays; ++i) {
      const double r = std::sqrt((i + 0.5) / kRays), angle = i * 2.399963229728653;
      const Vec ray = u * (r * std::cos(angle)) + v * (r * std::sin(angle)) + normal * std::sqrt(1 - r * r);
      hidden += std::max(0.0, 1 - std::pow(trace(point + normal * 1e-7, ray).t / radius, 2));
    }
    return 1 - hidden / kRays;
  }
};

// A pinhole of 50 degrees, or a parallel view `ortho_height` high. The ray's z is -1, so t is planar depth.
struct View {
  int width = 320, height = 240;
  double ortho_height = 0;
  static constexpr double kFovY = 50;

  std::pair<Vec, Vec> ray(int x, int y) const {
    const double half = ortho_height > 0 ? ortho_height / 2 : std::tan(kFovY * std::numbers::pi / 360);
    const Vec across{(2.0 * x + 1 - width) / height * half, (height - 2.0 * y - 1) / height * half, 0};
    return ortho_height > 0 ? std::pair{across, Vec{0, 0, -1}} : std::pair{Vec{}, across + Vec{0, 0, -1}};
  }

  // White, with planar depth (0 for sky) and view-space normals.
  Frame render(const AnalyticScene& scene) const {
    Frame frame(Image({width, height, 3}));
    frame.depth = Image({width, height, 1});
    frame.normal = Image({width, height, 3});
    frame.normal_space = NormalSpace::view;
    frame.camera = ortho_height > 0 ? Camera{.ortho_height = ortho_height} : Camera{.fov_y = kFovY};
    for (int y = 0; y < height; ++y) {
      std::fill_n(frame.color.row<float>(y), 3 * width, 1.0F);
      float* normal = frame.normal.row<float>(y);
      for (int x = 0; x < width; ++x) {
        const auto [from, direction] = ray(x, y);
        const SurfaceHit hit = scene.trace(from, direction);
        frame.depth.row<float>(y)[x] = hit.t < 500 ? static_cast<float>(hit.t) : 0;
        for (const double part : {hit.normal.x, hit.normal.y, hit.normal.z})
          *normal++ = static_cast<float>(part);
      }
    }
    return frame;
  }
};

}  // namespace isolume::test
