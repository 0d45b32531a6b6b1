#pragma once

#include "core/stages/chain/stage.h"

namespace isolume {

// clang-format off
#define ISOLUME_COLORMAP_SETTINGS(SETTING) \
  SETTING(std::string, map, "viridis", one_of("viridis magma inferno plasma cividis turbo grey diverging false_color"), "", "A built-in map. false_color has one band a stop, 8 either side of middle grey.") \
  SETTING(Colors, stops, {}, unlimited(), "", "Your own colours in place of a built-in map: #rrggbb, or three sRGB-encoded numbers.") \
  SETTING(Numbers, positions, {}, between(0, 1), "", "Where the stops lie; evenly spaced if empty.") \
  SETTING(std::string, interpolation, "oklab", one_of("oklab oklch"), "", "oklch goes round the hue circle, the shorter way.") \
  SETTING(bool, reverse, false, unlimited(), "", "Runs the map backward.") \
  SETTING(std::string, source, "auto", one_of("auto luminance red green blue alpha depth occlusion"), "", "The number to show. auto is a grey image's value, else luminance.") \
  SETTING(Numbers, range, {}, list_of(2, -4e9, 4e9), "", "The values at the map's ends; the source's finite extremes if empty.") \
  SETTING(std::string, scale, "linear", one_of("linear log"), "", "Spacing of the values; false_color is always log.") \
  SETTING(std::optional<std::string>, under, {}, unlimited(), "", "Colour below the range; the map's first if not set.") \
  SETTING(std::optional<std::string>, over, {}, unlimited(), "", "Colour above the range; the map's last if not set.") \
  SETTING(std::string, nan, "#000000", unlimited(), "", "Colour of NaN, and of sky in a depth map.")
// clang-format on

struct Colormap {
  ISOLUME_STAGE(ISOLUME_COLORMAP_SETTINGS);
  void prepare(std::string_view name) const;
  static std::vector<Stage> samples();
};

}  // namespace isolume
