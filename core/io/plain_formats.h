// The formats that hold one image and are only read. Errors do not name the file; the caller does.
#pragma once

#include <string_view>

#include "core/graph/frame.h"

namespace isolume {

// Portable float map: grey or RGB float32.
bool is_pfm(std::string_view bytes);
Frame decode_pfm(std::string_view bytes);

// Radiance RGBE or XYZE, as RGB float32. `with_space` false leaves its PRIMARIES line unread.
bool is_radiance(std::string_view bytes);
Frame decode_radiance(std::string_view bytes, bool with_space = true);

// Grey or RGB uint8, turned as its EXIF orientation says.
bool is_jpeg(std::string_view bytes);
Frame decode_jpeg(std::string_view bytes);
// Refuses a file that is past the size limits or holds less than its header promises. Returns its EXIF block.
std::string_view check_jpeg(std::string_view bytes);

}  // namespace isolume
