// A colour tag as text, kept in an OpenEXR attribute or a PNG text chunk where the format's own fields
// cannot say it all: "srgb/rec709 display straight".
#pragma once

#include <string>
#include <string_view>

#include "core/color/space.h"

namespace isolume {

inline constexpr const char* kTagNoteName = "isolume:tag";

// A note leaves out `bits`, which the file's sample type gives.
std::string tag_note(const ColorTag& tag);
ColorTag parse_tag_note(std::string_view note);

}  // namespace isolume
