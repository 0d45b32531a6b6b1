#pragma once

#include "core/stages/chain/stage.h"

namespace isolume {

// clang-format off
#define ISOLUME_BLOOM_SETTINGS(SETTING) \
  SETTING(int, levels, 7, between(1, 12), "", "Pyramid levels, each twice as wide as the last; a small image gets fewer.") \
  SETTING(double, intensity, 0.04, between(0, 16), "", "The share of the bright light that is spread; at most 1 when mixing.") \
  SETTING(double, threshold, 1, between(0, 65504), "", "Only light above this blooms, judged by the largest channel.") \
  SETTING(double, knee, 0.5, between(0, 1), "", "Half the width of the threshold's soft edge, as a share of the threshold.") \
  SETTING(Numbers, weights, {}, between(0, 1e6), "", "One for each level, finest first, scaled to sum to 1. If empty, each is 0.7 of the last.") \
  SETTING(Rgb, tint, kOnes, between(0, 16), "", "Multiplies the glow.") \
  SETTING(std::string, mode, "add", one_of("add mix"), "", "add puts the glow on top; mix takes it from its source and keeps energy.") \
  SETTING(bool, firefly, true, unlimited(), "", "Weights the first level by 1 / (1 + luminance), so that single bright pixels do not flicker.") \
  SETTING(std::string, format, "float32", one_of("float32 half rgb9e5 r11g11b10"), "", "Storage of the pyramid.")
// clang-format on

struct Bloom {
  ISOLUME_STAGE(ISOLUME_BLOOM_SETTINGS);
  void prepare(std::string_view name) const;
  static std::vector<Stage> samples();
};

}  // namespace isolume
