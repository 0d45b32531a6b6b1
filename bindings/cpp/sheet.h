// Taps as something to look at.
#pragma once

#include "bindings/cpp/pipeline.h"

namespace isolume {

// Any picture as 8-bit sRGB, opaque over black. Scene light is clipped, not tonemapped; HDR display light is
// rolled off to SDR; one channel of data is drawn as a ramp; vectors are mapped from -1..1.
Picture viewable(const Picture& picture);

// A grid of labelled thumbnails, each `thumbnail_width` wide. Reports and histograms are left out.
Picture contact_sheet(const std::vector<Tap>& taps, int columns = 5, int thumbnail_width = 384);

}  // namespace isolume
