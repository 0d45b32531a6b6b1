#pragma once

#include "core/stages/chain/stage.h"

namespace isolume {

// clang-format off
#define ISOLUME_CUSTOM_SETTINGS(SETTING) \
  SETTING(std::string, source, "vec3 pixel(vec3 color) { return color; }", unlimited(), "", "GLSL text that defines vec3 pixel(vec3 color); with float it maps each channel, and with vec4 alpha too.") \
  SETTING(NamedNumbers, params, {}, between(-4294967296.0, 4294967296.0), "", "Variables for the source: a number is a float, two to four are a vector, and more are an array. Changing their values compiles nothing.") \
  SETTING(std::optional<std::string>, input, {}, unlimited(), "", "What the function expects: scene or display for linear light of that kind, a colour space, or raw for the numbers as they are; linear light of either kind if not set.") \
  SETTING(std::optional<std::string>, output, {}, unlimited(), "", "What it gives: display if it is a tone curve, or a colour space; what it took if not set.")
// clang-format on

// See docs/custom-passes.md.
struct Custom {
  ISOLUME_STAGE(ISOLUME_CUSTOM_SETTINGS);
  void prepare(std::string_view name);
  static std::vector<Stage> samples();

  struct Compiled;
  std::shared_ptr<const Compiled> compiled;  // by prepare(); kept while only the values of params change
};

}  // namespace isolume
