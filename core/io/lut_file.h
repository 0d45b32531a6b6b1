// LUT files: .cube, and cubes laid out in a PNG.
#pragma once

#include <filesystem>
#include <string_view>

#include "core/color/lut_table.h"

namespace isolume {

inline constexpr std::string_view kLutLayouts = "auto hald grid unreal unity";

// `layout` is one of kLutLayouts and matters for a PNG only; "auto" is refused where it would be a guess.
LutTable read_lut(const std::filesystem::path& path, std::string_view layout = "auto");

// By extension. The file is replaced whole or not at all.
void write_lut(const std::filesystem::path& path, const LutTable& lut, std::string_view layout = "auto");

}  // namespace isolume
