#pragma once

#include "core/io/lut_file.h"
#include "core/stages/chain/stage.h"

namespace isolume {

// clang-format off
#define ISOLUME_LUT_SETTINGS(SETTING) \
  SETTING(LutSource, table, {}, unlimited(), "", "A .cube or PNG file, or a table in memory.") \
  SETTING(std::optional<std::string>, input, {}, unlimited(), "", "The colour space that the table takes, or raw for the numbers as they are; srgb if not set.") \
  SETTING(std::optional<std::string>, output, {}, unlimited(), "", "The colour space that it gives, or raw for the one it took; srgb if not set, or raw after raw.") \
  SETTING(std::string, interpolation, "tetrahedral", one_of("tetrahedral trilinear"), "", "Within a cube's cell.") \
  SETTING(double, strength, 1, between(0, 1), "", "Blends from the input to the table's output.") \
  SETTING(std::string, layout, "auto", one_of(kLutLayouts), "", "How a PNG holds the cube.")
// clang-format on

struct Lut {
  ISOLUME_STAGE(ISOLUME_LUT_SETTINGS);
  void prepare(std::string_view name);
  static std::vector<Stage> samples();
};

}  // namespace isolume
