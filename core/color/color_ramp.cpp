#include "core/color/color_ramp.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "core/color/oklab.h"
#include "core/color/portable_math.h"
#include "core/fail.h"
#include "core/settings/value.h"

namespace isolume {
namespace {

// As CSS Color 4 has it: the shorter way round, and a grey takes the other end's hue.
Vector3 blend_polar(const Vector3& from, const Vector3& to, double t) {
  constexpr double kGreyChroma = 4e-6;
  const auto chroma = [](const Vector3& lab) { return std::sqrt(lab[1] * lab[1] + lab[2] * lab[2]); };
  const Vector3& start = chroma(from) < kGreyChroma ? to : from;
  const Vector3& end = chroma(to) < kGreyChroma ? start : to;
  const double turn =
      portable::atan2(start[1] * end[2] - start[2] * end[1], start[1] * end[1] + start[2] * end[2]);
  const double hue = portable::atan2(start[2], start[1]) + turn * t;
  const double radius = chroma(from) + (chroma(to) - chroma(from)) * t;
  return {from[0] + (to[0] - from[0]) * t, radius * portable::cos(hue), radius * portable::sin(hue)};
}

}  // namespace

Vector3 parse_color(std::string_view text) {
  if (text.starts_with('#') && (text.size() == 4 || text.size() == 7)) {
    unsigned packed = 0;
    if (std::from_chars(text.data() + 1, text.data() + text.size(), packed, 16).ptr ==
        text.data() + text.size()) {
      const unsigned bits = text.size() == 4 ? 4 : 8, largest = (1U << bits) - 1;
      const auto channel = [&](unsigned place) {
        return ((packed >> (place * bits)) & largest) / double(largest);
      };
      return {channel(2), channel(1), channel(0)};
    }
  }
  const auto numbers = parse_numbers(text);
  if (!numbers || numbers->size() != 3 ||
      !std::ranges::all_of(*numbers, [](double v) { return v >= 0 && v <= 1; })) {
    fail("a colour is #rrggbb or three numbers from 0 to 1, not {}", describe(Value(std::string(text))));
  }
  return {(*numbers)[0], (*numbers)[1], (*numbers)[2]};
}

ColorRamp evenly_spaced(std::vector<Vector3> colors) {
  ColorRamp ramp{.colors = std::move(colors)};
  const auto last = static_cast<double>(ramp.colors.size() - 1);
  for (size_t i = 0; i < ramp.colors.size(); ++i) ramp.positions.push_back(static_cast<double>(i) / last);
  return ramp;
}

std::vector<Vector3> sample_ramp(const ColorRamp& ramp, int steps, bool polar) {
  std::vector<Vector3> labs(ramp.colors.size());
  std::ranges::transform(ramp.colors, labs.begin(), srgb_to_oklab);
  std::vector<Vector3> samples;
  for (int step = 0; step <= steps; ++step) {
    const double position = static_cast<double>(step) / steps;
    const auto next =
        static_cast<size_t>(std::ranges::upper_bound(ramp.positions, position) - ramp.positions.begin());
    if (next == 0 || next == labs.size() || ramp.positions[next - 1] == position) {
      samples.push_back(ramp.colors[std::max(next, size_t{1}) - 1]);
      continue;
    }
    const double t =
        (position - ramp.positions[next - 1]) / (ramp.positions[next] - ramp.positions[next - 1]);
    const Vector3 &from = labs[next - 1], &to = labs[next];
    const auto straight = [&](size_t i) { return from[i] + (to[i] - from[i]) * t; };
    samples.push_back(
        oklab_to_srgb(polar ? blend_polar(from, to, t) : Vector3{straight(0), straight(1), straight(2)}));
  }
  return samples;
}

}  // namespace isolume
