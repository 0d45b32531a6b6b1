// A chart for checking each step of a chain by eye and by number.
#pragma once

#include <string>
#include <vector>

#include "core/color/matrix.h"
#include "core/graph/frame.h"

namespace isolume {

// A flat area of the chart, and a pixel in its middle.
struct ChartPatch {
  std::string name;
  int x, y;
  Vector3 color;  // scene-linear Rec.709
};

// From the top: grey steps from -8 to +8 stops about 0.18; primaries and secondaries; skin tones; then ramps
// of grey, red, green and blue over the same 16 stops, beside an OKLCh hue wheel.
Frame test_chart(int width = 1920, int height = 1080);
std::vector<ChartPatch> chart_patches(int width = 1920, int height = 1080);

}  // namespace isolume
