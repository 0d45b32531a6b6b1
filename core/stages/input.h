#pragma once

#include "core/graph/graph.h"

namespace isolume {

// The pass that cleans the frame's floats, or normalises its codes of `bits` bits.
Pass input_pass(ImageId color, int bits, bool has_alpha);

}  // namespace isolume
