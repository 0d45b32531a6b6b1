// Pipelines and frames that between them reach every kernel, for verification and benchmarks.
#pragma once

#include "bindings/cpp/pipeline.h"

namespace isolume {

struct StageSample {
  std::string label;  // "tonemap/curve=hable"
  Stage stage;
};

// From the registry: each stage's samples, and its first one with every choice and flag varied in turn.
std::vector<StageSample> stage_samples();

// SSAO, exposure, bloom, AgX, a 33^3 LUT and dithered 8-bit sRGB.
Pipeline sample_chain();

enum class HardInput : unsigned char {
  noise,       // seeded, over 40 stops, a few values negative
  halves,      // every half value in turn, denormals, NaN and infinity among them
  non_finite,  // noise with NaN, infinities, signed zeros, denormals and the largest floats scattered in it
};

// The demo scene's geometry, roughened to suit `input`, under float32 colour of that kind.
Frame hard_frame(HardInput input, int width, int height, int channels = 3, uint32_t seed = 1);

}  // namespace isolume
