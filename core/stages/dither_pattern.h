// Threshold patterns, in the layout that core/math/encode.h describes.
#pragma once

#include "core/graph/image.h"

namespace isolume {

Table bayer_pattern();
Table blue_noise_pattern();

}  // namespace isolume
