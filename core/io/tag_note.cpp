#include "core/io/tag_note.h"

#include "core/fail.h"
#include "core/io/bytes.h"

namespace isolume {

std::string tag_note(const ColorTag& tag) {
  return fmt::format("{} {} {}{}", space_name(tag.space), tag.light == Light::scene ? "scene" : "display",
                     tag.alpha == Alpha::straight ? "straight" : "premultiplied", tag.hdr ? " hdr" : "");
}

ColorTag parse_tag_note(std::string_view note) {
  const std::string safe = printable(note, 400);
  std::string_view rest = safe;
  ColorTag tag{.space = parse_space(take_word(rest), Transfer::linear)};
  tag.light = take_word(rest) == "scene" ? Light::scene : Light::display;
  tag.alpha = take_word(rest) == "straight" ? Alpha::straight : Alpha::premultiplied;
  tag.hdr = take_word(rest) == "hdr";
  if (tag_note(tag) != note) fail("its {} '{}' is not a colour tag", kTagNoteName, safe);
  return tag;
}

}  // namespace isolume
