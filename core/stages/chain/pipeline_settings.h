// Settings of a pipeline as a whole.
#pragma once

#include "core/settings/setting.h"

namespace isolume {

// clang-format off
#define ISOLUME_PIPELINE_SETTINGS(SETTING) \
  SETTING(std::optional<std::string>, working_space, {}, unlimited(), "", "Primaries in which linear stages work. If not set: the frame's own if they are a display's or ACEScg, Rec.709 for XYZ, else Rec.2020.") \
  SETTING(std::string, alpha, "keep", one_of("keep straight premultiplied"), "", "straight divides premultiplied colour by alpha before the tone curve; premultiplied multiplies straight colour by it at the end, as OpenEXR expects.") \
  SETTING(std::string, math, "exact", one_of("exact native"), "", "native lets a GPU use its own divide, pow and fma, and gives up identical bits.")
// clang-format on

struct PipelineSettings {
  ISOLUME_SETTINGS(ISOLUME_PIPELINE_SETTINGS);
};

}  // namespace isolume
