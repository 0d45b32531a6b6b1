#pragma once

#include "core/stages/chain/stage.h"

namespace isolume {

// clang-format off
#define ISOLUME_CONVERT_SETTINGS(SETTING) \
  SETTING(std::string, to, "rec709", unlimited(), "", "The colour space to convert to; primaries alone are linear. oklab gives L, a, b.") \
  SETTING(std::optional<std::string>, source, {}, unlimited(), "", "The colour space of the input; as tagged if not set, which is linear Rec.709 when called alone.") \
  SETTING(std::string, gamut, "keep", one_of("keep compress"), "", "compress brings colours into the gamut at constant OKLab lightness and hue.") \
  SETTING(double, gamut_knee, 1, between(0.5, 1), "", "The share of the gamut's chroma that compress leaves alone.")
// clang-format on

struct Convert {
  ISOLUME_STAGE(ISOLUME_CONVERT_SETTINGS);
  void prepare(std::string_view name) const;
  static std::vector<Stage> samples();
};

}  // namespace isolume
