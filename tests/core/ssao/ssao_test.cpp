#include "core/stages/ssao.h"

#include <fmt/core.h>

#include <functional>

#include "bindings/cpp/pipeline.h"
#include "core/stages/exposure.h"
#include "tests/core/ssao/analytic_scene.h"
#include "tests/support/expect_error.h"

namespace isolume::test {
namespace {

// The axes of a room that the camera looks down into, from a corner.
const Vec kUp = Vec{0, 0.85, 0.5}.unit();
const Vec kLeftWall = kUp.cross({-0.7, 0, 0.7}).unit();
const Vec kRightWall = kLeftWall.cross(kUp);
const Vec kOrigin{0, -0.3, -3};

std::vector<HalfSpace> box_on_floor(double half) {
  std::vector<HalfSpace> faces;
  for (const Vec axis : {kUp, kLeftWall, kRightWall}) {
    for (const double sign : {1, -1})
      faces.push_back({kOrigin + kUp * half + axis * (sign * half), axis * sign});
  }
  return faces;
}

const std::vector<HalfSpace> kFloor{{kOrigin, kUp}};
const std::vector<std::pair<std::string, AnalyticScene>> kScenes{
    {"crease", {{kFloor, {{kOrigin, kUp.cross({-1, 0, 0})}}}}},
    {"corner", {{kFloor, {{kOrigin, kLeftWall}}, {{kOrigin, kRightWall}}}}},
    {"sphere", {{kFloor}, {{kOrigin + kUp * 0.5, 0.5}}}},
    {"box", {{kFloor, box_on_floor(0.4)}}}};

Image visibility_of(const Frame& frame, const Ssao& ssao = {}) {
  return Pipeline{ssao}.run(frame, {.backend = "cpu", .taps = true}).tap("ssao.occlusion").image;
}

Frame without_normals(Frame frame) {
  frame.normal = {};
  return frame;
}

// The mean, or the largest, of value(x, y) over the pixels that are not sky.
struct Summary {
  double mean = 0, largest = 0;
};

Summary summarise(const Frame& frame, const std::function<double(int, int)>& value) {
  Summary summary;
  int count = 0;
  for (int y = 0; y < frame.depth.height(); ++y) {
    for (int x = 0; x < frame.depth.width(); ++x) {
      if (frame.depth.sample(x, y, 0) == 0) continue;
      summary.mean += value(x, y);
      summary.largest = std::max(summary.largest, value(x, y));
      ++count;
    }
  }
  summary.mean /= count;
  return summary;
}

struct TruePixel {
  int x, y;
  double visibility;
};

std::vector<TruePixel> ground_truth(const View& view, const AnalyticScene& scene, double radius) {
  std::vector<TruePixel> pixels;
  for (int y = 1; y < view.height; y += 5) {
    for (int x = 1; x < view.width; x += 5) {
      const auto [from, ray] = view.ray(x, y);
      const SurfaceHit hit = scene.trace(from, ray);
      if (hit.t < 500) pixels.push_back({x, y, scene.visibility(from + ray * hit.t, hit.normal, radius)});
    }
  }
  return pixels;
}

TEST(Ssao, MatchesRayTracedOcclusion) {
  for (const auto& named : kScenes) {
    const std::string& name = named.first;
    const AnalyticScene& scene = named.second;
    for (const auto& setup : {std::pair{View{}, 0.5}, {View{}, 1.2}, {View{.ortho_height = 2.5}, 0.5}}) {
      const View& view = setup.first;
      const double radius = setup.second;
      const Frame frame = view.render(scene);
      const std::vector<TruePixel> truth = ground_truth(view, scene, radius);
      const auto check = [&](std::string_view how, const Frame& input, const Ssao& ssao) {
        const Image visible = visibility_of(input, ssao);
        double error = 0, bias = 0, occlusion = 0;
        for (const TruePixel& pixel : truth) {
          error += std::abs(visible.sample(pixel.x, pixel.y, 0) - pixel.visibility);
          bias += visible.sample(pixel.x, pixel.y, 0) - pixel.visibility;
          occlusion += 1 - pixel.visibility;
        }
        const auto count = static_cast<double>(truth.size());
        fmt::print("{:<7}{:<13}radius {} {:<16} mean error {:.4f}, bias {:+.4f}, of {:.4f}\n", name,
                   view.ortho_height > 0 ? "parallel" : "perspective", radius, how, error / count,
                   bias / count, occlusion / count);
        EXPECT_LE(error / count, 0.03) << name << " " << how;
        // Most pixels are open, so no occlusion at all might pass the first bound.
        EXPECT_LE(error, 0.5 * occlusion) << name << " " << how;
      };
      for (const char* quality : {"low", "medium", "ultra"})
        check(quality, frame, {.radius = radius, .quality = quality});
      check("high, full", frame, {.radius = radius, .quality = "high", .resolution = "full"});
      check("rebuilt normals", without_normals(frame), {.radius = radius});
    }
  }
}

TEST(Ssao, LeavesABarePlaneOpen) {
  for (const double tilt : {0, 30, 60, 75, 85}) {
    for (const double roll : {0, 35, 90}) {
      const double t = tilt * std::numbers::pi / 180, r = roll * std::numbers::pi / 180;
      const Vec normal{std::sin(t) * std::sin(r), std::sin(t) * std::cos(r), std::cos(t)};
      const Frame frame = View{161, 121}.render({{{{{0, 0, -3}, normal}}}});
      for (const Frame& input : {frame, without_normals(frame)}) {
        for (const char* resolution : {"half", "full"}) {
          const Image visible = visibility_of(input, {.resolution = resolution});
          EXPECT_GE(summarise(frame, [&](int x, int y) { return visible.sample(x, y, 0); }).mean, 0.999)
              << tilt << " " << roll;
        }
      }
    }
  }
}

TEST(Ssao, DrawsNoHaloAcrossADepthJump) {
  // A ball far in front of the crease must neither shade what is behind it nor pick up that shade.
  AnalyticScene scene = kScenes[0].second;
  const Frame behind = View{}.render(scene);
  scene.spheres = {{{0, -0.06, -0.6}, 0.1}};
  const Frame both = View{}.render(scene);
  const Frame ball = View{}.render({{}, scene.spheres});
  for (const auto& [input, in_front] :
       {std::pair{both, ball}, {without_normals(both), without_normals(ball)}}) {
    const Image alone = visibility_of(behind), covered = visibility_of(input), own = visibility_of(in_front);
    const auto on_ball = [&](int x, int y) { return both.depth.sample(x, y, 0) < 1; };
    EXPECT_LE(summarise(both,
                        [&](int x, int y) {
                          return on_ball(x, y) ? std::abs(own.sample(x, y, 0) - covered.sample(x, y, 0)) : 0;
                        })
                  .largest,
              0.01);
    // Where the crease is too far away to shade, nothing may be shaded.
    EXPECT_LE(
        summarise(both,
                  [&](int x, int y) { return alone.sample(x, y, 0) == 1 ? 1 - covered.sample(x, y, 0) : 0; })
            .largest,
        0.01);
    EXPECT_GT(summarise(both, [&](int x, int y) { return 1 - covered.sample(x, y, 0); }).largest, 0.3);
  }
}

// A ball on a floor that ends, with sky behind.
AnalyticScene ball_under_sky() {
  return {{{{kOrigin, kUp}, {{0, 0, -3.4}, {0, 0, -1}}}}, {{kOrigin + kUp * 0.5, 0.5}}};
}

// The same frame with each depth z stored as stored(z, x, y), and sky as `sky`.
Frame restated(const Frame& planar, const Camera& camera, float sky,
               const std::function<double(double, int, int)>& stored) {
  Frame frame = planar;
  frame.camera = camera;
  frame.depth = planar.depth.to_float();
  for (int y = 0; y < frame.depth.height(); ++y) {
    for (int x = 0; x < frame.depth.width(); ++x) {
      float& depth = frame.depth.row<float>(y)[x];
      depth = depth == 0 ? sky : static_cast<float>(stored(depth, x, y));
    }
  }
  return frame;
}

void expect_same_occlusion(const Frame& expected, const Frame& actual, const std::string& label) {
  const Image a = visibility_of(expected), b = visibility_of(actual);
  double worst = 0;
  for (int y = 0; y < a.height(); ++y) {
    for (int x = 0; x < a.width(); ++x) {
      worst = std::max(worst, std::abs(double{a.sample(x, y, 0)} - b.sample(x, y, 0)));
      if (expected.depth.sample(x, y, 0) == 0) {
        ASSERT_EQ(b.sample(x, y, 0), 1) << label;
      }
    }
  }
  EXPECT_LE(worst, 0.01) << label;
}

TEST(Ssao, GivesOneResultForEveryDepthConvention) {
  const View view{160, 120};
  const Frame planar = view.render(ball_under_sky());
  ASSERT_EQ(planar.depth.sample(0, 0, 0), 0);
  const double fov = View::kFovY, n = 0.25, f = 80, sy = 1 / std::tan(fov * std::numbers::pi / 360),
               sx = sy * 0.75;
  const auto same = [&](const std::string& label, const Camera& camera, float sky,
                        const std::function<double(double)>& stored) {
    expect_same_occlusion(
        planar, restated(planar, camera, sky, [&](double z, int, int) { return stored(z); }), label);
  };
  const auto as_is = [](double z) { return z; };
  for (const float sky : {65504.0F, 1e10F, INFINITY, -INFINITY, NAN}) same("sky", {.fov_y = fov}, sky, as_is);
  same("sky_distance", {.fov_y = fov, .sky_distance = 100}, 100, as_is);
  same("view-space Z", {.fov_y = fov}, 0, [](double z) { return -z; });
  same("fov_x", {.fov_x = 360 / std::numbers::pi * std::atan(1 / sx)}, 0, as_is);
  expect_same_occlusion(planar,
                        restated(planar, {.fov_y = fov, .depth = "radial"}, 0,
                                 [&](double z, int x, int y) { return z * view.ray(x, y).second.length(); }),
                        "radial");

  // Clip z / w is -a + b / z.
  struct Hardware {
    const char* kind;
    double a, b;
    std::optional<double> far_plane;
    bool reversed;
  };
  for (const Hardware& h :
       std::initializer_list<Hardware>{{"zero_to_one", f / (n - f), n * f / (n - f), f, false},
                                       {"zero_to_one", n / (f - n), n * f / (f - n), f, true},
                                       {"zero_to_one", -1, -n, {}, false},
                                       {"zero_to_one", 0, n, {}, true},
                                       {"minus_one_to_one", (f + n) / (n - f), 2 * n * f / (n - f), f, false},
                                       {"minus_one_to_one", (f + n) / (f - n), 2 * n * f / (f - n), f, true},
                                       {"opengl_window", (f + n) / (n - f), 2 * n * f / (n - f), f, false}}) {
    const std::string kind = h.kind, label = fmt::format("{} a={} b={}", kind, h.a, h.b);
    const auto stored = [&](double z) {
      return kind == "opengl_window" ? (h.b / z - h.a + 1) / 2 : h.b / z - h.a;
    };
    const float sky = !h.reversed ? 1.0F : kind == "minus_one_to_one" ? -1.0F : 0.0F;
    same(label,
         {.fov_y = fov, .depth = kind, .near_plane = n, .far_plane = h.far_plane, .reversed_z = h.reversed},
         sky, stored);
    for (const double flip : {1, -1}) {
      same(label + " by matrix",
           {.projection = {sx, 0, 0, 0, 0, flip * sy, 0, 0, 0, 0, h.a, h.b, 0, 0, -1, 0}, .depth = kind},
           flip > 0 ? sky : NAN, stored);
    }
  }
}

TEST(Ssao, TakesOrthographicHardwareDepth) {
  const Frame planar = View{160, 120, 3}.render(ball_under_sky());
  for (const double n : {0.5, -10.0}) {
    const double f = 20;
    const Camera camera{
        .projection = {0.5, 0, 0, 0, 0, 2.0 / 3, 0, 0, 0, 0, 1 / (n - f), n / (n - f), 0, 0, 0, 1},
        .depth = "zero_to_one"};
    expect_same_occlusion(
        planar, restated(planar, camera, 1, [&](double z, int, int) { return (z - n) / (f - n); }), "matrix");
  }
  const Camera reversed{
      .ortho_height = 3, .depth = "zero_to_one", .near_plane = 0, .far_plane = 10, .reversed_z = true};
  expect_same_occlusion(planar, restated(planar, reversed, 0, [](double z, int, int) { return 1 - z / 10; }),
                        "reversed");
}

TEST(Ssao, TurnsWorldNormalsIntoViewSpace) {
  const Frame in_view = View{160, 120}.render(ball_under_sky());
  Frame in_world = in_view;
  in_world.normal = in_view.normal.to_float();
  in_world.normal_space = NormalSpace::world;
  for (int y = 0; y < 120; ++y) {
    for (float* n = in_world.normal.row<float>(y); n != in_world.normal.row<float>(y) + 480; n += 3)
      std::rotate(n, n + 1, n + 3);
  }
  EXPECT_ERROR(visibility_of(in_world), "camera_to_world");
  in_world.camera->camera_to_world = {0, 1, 0, 5, 0, 0, 1, 6, 1, 0, 0, 7, 0, 0, 0, 1};
  expect_same_occlusion(in_view, in_world, "world");
  in_world.normal_space = NormalSpace::unknown;
  expect_same_occlusion(without_normals(in_view), in_world, "normals of no stated space are not used");
}

TEST(Ssao, AppliesIntensityPowerAndThickness) {
  const Frame frame = View{160, 120}.render(kScenes[2].second);
  const Image plain = visibility_of(frame), shaped = visibility_of(frame, {.intensity = 1.2, .power = 2});
  EXPECT_LE(summarise(frame,
                      [&](int x, int y) {
                        return std::abs(shaped.sample(x, y, 0) -
                                        std::pow(std::max(0.0, 1 - 1.2 * (1 - plain.sample(x, y, 0))), 2));
                      })
                .largest,
            1e-6);
  const auto occlusion = [&](double thickness) {
    const Image visible = visibility_of(frame, {.thickness = thickness});
    return summarise(frame, [&](int x, int y) { return 1 - visible.sample(x, y, 0); }).mean;
  };
  EXPECT_LT(occlusion(0.2), 0.8 * occlusion(1));
  EXPECT_GT(occlusion(4), 1.1 * occlusion(1));
}

TEST(Ssao, DarkensOnlyTheAmbientBufferWhereThereIsOne) {
  Frame frame = View{80, 60}.render(kScenes[1].second);
  const Image visible = visibility_of(frame);
  for (const float ambient : {1.0F, 0.25F}) {
    if (ambient < 1) {
      frame.ambient = Image({80, 60, 3});
      std::fill_n(frame.ambient.row<float>(0), 80 * 60 * 3, ambient);
    }
    const Image lit = Pipeline{Ssao{}}.run(frame, {.backend = "cpu"}).image;
    EXPECT_LE(
        summarise(frame,
                  [&](int x, int y) {
                    return std::abs(lit.sample(x, y, 1) - (1 - ambient * (1 - visible.sample(x, y, 0))));
                  })
            .largest,
        1e-6);
  }
  EXPECT_ERROR((Pipeline{Exposure{}, Ssao{}}.run(frame)), "make it the first stage");
}

TEST(Ssao, NamesWhatIsMissing) {
  Frame frame = View{8, 8}.render(kScenes[0].second);
  frame.camera = Camera{.fov_y = 40, .depth = "zero_to_one"};
  EXPECT_ERROR(visibility_of(frame), "near_plane");
  frame.camera = Camera{.projection = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, -1, 0, 0, -0.2, 0.5}};
  EXPECT_ERROR(visibility_of(frame), "column vectors");
  frame.camera.reset();
  EXPECT_ERROR(visibility_of(frame), "needs the frame's camera");
  frame.depth = {};
  EXPECT_ERROR(visibility_of(frame), "needs a depth buffer");
}

}  // namespace
}  // namespace isolume::test
