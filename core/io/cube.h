// .cube text, in Adobe's dialect and in DaVinci Resolve's.
#pragma once

#include <string>
#include <string_view>

#include "core/color/lut_table.h"

namespace isolume {

// A checked table. Errors name the line where there is one, but not the file.
LutTable parse_cube(std::string_view text);

// Text that parse_cube reads back as the same table.
std::string format_cube(const LutTable& lut);

}  // namespace isolume
