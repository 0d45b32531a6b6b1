// Colour maps as stops, and their interpolation in OKLab.
#pragma once

#include <string_view>
#include <vector>

#include "core/color/matrix.h"

namespace isolume {

struct ColorRamp {
  std::vector<Vector3> colors;    // sRGB-encoded, 0..1
  std::vector<double> positions;  // 0..1, never falling; two equal ones make a hard edge
};

// "#rgb", "#rrggbb", or three numbers from 0 to 1 with commas between them.
Vector3 parse_color(std::string_view text);

ColorRamp evenly_spaced(std::vector<Vector3> colors);
ColorRamp builtin_ramp(std::string_view name);

// `steps` + 1 sRGB-encoded colours from position 0 to 1. `polar` interpolates in OKLCh.
std::vector<Vector3> sample_ramp(const ColorRamp& ramp, int steps, bool polar);

}  // namespace isolume
