// Measures of a cube's shape, which show when its entries were read in the wrong order.
#pragma once

#include "core/color/lut_table.h"
#include "core/color/matrix.h"

namespace isolume {

// rows[output][input]: how far an output channel rises, on average, from one end of an axis to the other.
Matrix3 mean_rise(const LutPart& cube);

// The sum of squared second differences along green and blue: 0 for an affine cube.
double roughness(const LutPart& cube);

// Whether red follows the blue axis and blue the red one, as in a table written with blue varying fastest.
bool has_swapped_axes(const LutPart& cube);

}  // namespace isolume
