// A per-pixel run of stages as a lookup table.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "bindings/cpp/pipeline.h"
#include "core/color/lut_spaces.h"
#include "core/color/matrix.h"

namespace isolume {

struct BakeOptions {
  // The colour space that the table takes, written as for Lut::input. If not set: what a leading Decode,
  // Convert or Lut states, linear Rec.709 for a pipeline with a Tonemap, and otherwise sRGB.
  std::optional<std::string> input;
  int size = 33;               // of the cube, along one axis
  std::optional<double> peak;  // the largest linear input, where the shaper ends; 64 if not set
};

// The table against the pipeline, in output units, over colours spread through the table's domain.
struct BakeError {
  double worst = 0;
  double mean = 0;
  Vector3 worst_input{};
};

struct BakedLut {
  LutTable table;  // with a shaper if it takes linear light
  LutSpaces spaces;
  BakeError error;

  // A .cube, or a PNG in one of kLutLayouts. A PNG cannot hold a shaper.
  void save(const std::filesystem::path& path, std::string_view layout = "auto") const;
};

// An Encode gives its curve and primaries but does not dither or quantise. Where the stages end in linear
// light without asking for it, the table gives the input's space, or after a tonemap sRGB or PQ. A stage that
// needs more than one pixel's colour is refused by name.
BakedLut bake(const Pipeline& pipeline, const BakeOptions& options = {});

std::string describe(const BakeError& error);

}  // namespace isolume
