#include "core/scene/test_chart.h"

#include <algorithm>

#include "core/color/oklab.h"
#include "core/color/portable_math.h"
#include "core/fail.h"
#include "core/threads.h"

namespace isolume {
namespace {

struct Swatch {
  std::string name;
  Vector3 color;
};

constexpr int kChartBands = 6;  // three rows of patches, then as much again for the ramps

std::vector<std::vector<Swatch>> swatch_rows() {
  std::vector<Swatch> steps, skin;
  for (int stop = -8; stop <= 8; ++stop) {
    const double level = 0.18 * portable::exp2(stop);
    steps.push_back({fmt::format("grey{:+}", stop), {level, level, level}});
  }
  // Evenly spaced in OKLab lightness along the hue of skin, about 55 degrees. They are not measured colours.
  for (int tone = 0; tone < 8; ++tone) {
    const double chroma = 0.045 + 0.004 * tone * (7 - tone) * 0.7;
    skin.push_back({fmt::format("skin{}", tone + 1),
                    oklab_to_linear({0.88 - 0.08 * tone, 0.574 * chroma, 0.819 * chroma})});
  }
  return {steps,
          {{"black", {0, 0, 0}},
           {"red", {1, 0, 0}},
           {"yellow", {1, 1, 0}},
           {"green", {0, 1, 0}},
           {"cyan", {0, 1, 1}},
           {"blue", {0, 0, 1}},
           {"magenta", {1, 0, 1}},
           {"white", {1, 1, 1}}},
          skin};
}

// u and v run from 0 to 1 over the chart's lower half; `aspect` is that area's width over its height.
Vector3 ramps_and_wheel(double u, double v, double aspect) {
  const double wheel_width = std::min(1 / aspect, 0.5);
  if (u < 1 - wheel_width) {
    const double level = 0.18 * portable::exp2(16 * u / (1 - wheel_width) - 8);
    const auto ramp = static_cast<size_t>(v * 4);
    Vector3 color{};
    for (size_t channel = 0; channel < 3; ++channel)
      color[channel] = ramp == 0 || ramp == channel + 1 ? level : 0;
    return color;
  }
  // Lightness 0.75 holds a chroma of 0.125 in Rec.709 at every hue.
  const double a = 2 * (u - 1) / wheel_width + 1, b = (1 - 2 * v) / (wheel_width * aspect);
  if (a * a + b * b > 0.9) return {0.18, 0.18, 0.18};
  return oklab_to_linear({0.75, 0.13 * a, 0.13 * b});
}

void check_chart_size(int width, int height) {
  if (width < 34 || height < 12) fail("a test chart needs at least 34x12 pixels, not {}x{}", width, height);
}

}  // namespace

Frame test_chart(int width, int height) {
  check_chart_size(width, height);
  const auto rows = swatch_rows();
  const Image image({width, height, 3});
  parallel_pieces(height, 16, [&](int begin, int end) {
    for (int y = begin; y < end; ++y) {
      const double v = (y + 0.5) / height;
      const auto band = static_cast<size_t>(v * kChartBands);
      float* out = image.row<float>(y);
      for (int x = 0; x < width; ++x) {
        const double u = (x + 0.5) / width;
        const Vector3 color =
            band < rows.size()
                ? rows[band][static_cast<size_t>(u * static_cast<double>(rows[band].size()))].color
                : ramps_and_wheel(u, 2 * v - 1, 2.0 * width / height);
        for (const double channel : color) *out++ = static_cast<float>(channel);
      }
    }
  });
  return image;
}

std::vector<ChartPatch> chart_patches(int width, int height) {
  check_chart_size(width, height);
  std::vector<ChartPatch> patches;
  int band = 0;
  for (const std::vector<Swatch>& row : swatch_rows()) {
    int column = 0;
    for (const Swatch& swatch : row) {
      patches.push_back({swatch.name, (2 * column++ + 1) * width / (2 * static_cast<int>(row.size())),
                         (2 * band + 1) * height / (2 * kChartBands), swatch.color});
    }
    ++band;
  }
  return patches;
}

}  // namespace isolume
