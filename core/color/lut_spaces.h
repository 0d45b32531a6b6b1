// What a LUT's name and comments say about the colour spaces that it takes and gives.
#pragma once

#include <optional>
#include <string>

#include "core/color/lut_table.h"
#include "core/color/space.h"

namespace isolume {

struct LutSpaces {
  ColorSpace input, output;
};

// The first comment lines of a baked LUT, and what they state. Nothing for a LUT from elsewhere.
std::string spaces_comment(const LutSpaces& spaces);
std::optional<LutSpaces> stated_spaces(const LutTable& lut);

// The first camera log or HDR curve that the LUT's name, title or comments mention; empty if none does.
std::string named_encoding(const LutSource& lut);

}  // namespace isolume
