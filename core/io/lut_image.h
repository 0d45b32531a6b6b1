// A cube laid out as a picture. Errors do not name the file; the caller does.
#pragma once

#include <string_view>

#include "core/color/lut_table.h"

namespace isolume {

// `layout` is one of kLutLayouts. The image holds uint8 or uint16 codes.
LutTable cube_from_image(const Image& image, std::string_view layout);

// RGB uint16. "auto" is Hald where the cube's size is a square number, and an Unreal strip otherwise.
Image image_from_cube(const LutTable& lut, std::string_view layout);

}  // namespace isolume
