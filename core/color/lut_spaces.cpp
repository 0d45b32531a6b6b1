#include "core/color/lut_spaces.h"

#include <filesystem>
#include <regex>

#include "core/fail.h"
#include "core/settings/value.h"

namespace isolume {
namespace {

constexpr std::string_view kBakedMark = "Baked by isolume";
constexpr std::string_view kInputMark = "Input: ";
constexpr std::string_view kOutputMark = "Output: ";

}  // namespace

std::string spaces_comment(const LutSpaces& spaces) {
  return fmt::format("{}\n{}{}\n{}{}\n", kBakedMark, kInputMark, space_name(spaces.input), kOutputMark,
                     space_name(spaces.output));
}

std::optional<LutSpaces> stated_spaces(const LutTable& lut) {
  const std::vector<std::string> lines = split(lut.comments, '\n');
  if (lines.size() < 3 || lines[0] != kBakedMark || !lines[1].starts_with(kInputMark) ||
      !lines[2].starts_with(kOutputMark)) {
    return std::nullopt;
  }
  return LutSpaces{parse_space(lines[1].substr(kInputMark.size()), Transfer::srgb),
                   parse_space(lines[2].substr(kOutputMark.size()), Transfer::srgb)};
}

std::string named_encoding(const LutSource& lut) {
  std::string text =
      std::filesystem::path(lut.path).stem().string() + "\n" + lut.table->title + "\n" + lut.table->comments;
  // "FilmSLog3ToRec709" has three words; "Analog" and "Kodak's log" name no curve.
  static const std::regex word_start("([a-z])([A-Z])");
  static const std::regex curve(
      "(^|[^a-z'])"
      "([svfdcnl][-_ ]?log[-_ ]?[23m]?|log[-_ ]?c[34]?|log[-_ ]?3g10|(apple|canon)[-_ ]?log[23]?|"
      "acescct?|pq|(st|smpte)[-_ .]?2084|hdr10|hlg)"
      "(to|[^a-z]|$)",
      std::regex::icase);
  std::smatch match;
  if (std::regex_search(text, match, curve)) return match[2];
  text = std::regex_replace(text, word_start, "$1 $2");
  return std::regex_search(text, match, curve) ? match[2].str() : "";
}

}  // namespace isolume
