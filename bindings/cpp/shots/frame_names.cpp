#include "bindings/cpp/shots/frame_names.h"

#include <algorithm>
#include <filesystem>

#include "core/fail.h"
#include "core/io/bytes.h"

namespace isolume {
namespace {

constexpr const char* kDigits = "0123456789";
constexpr int64_t kLargestFrameNumber = 999'999'999'999'999;

size_t file_name_start(const std::string& path) { return path.rfind('/') + 1; }

std::optional<int64_t> as_frame_number(std::string_view text) {
  const auto number = text.starts_with('+') ? std::nullopt : word_as_integer(text);
  return number && *number >= -kLargestFrameNumber && *number <= kLargestFrameNumber ? number : std::nullopt;
}

// Whether the digits from `begin` to `end` of a file's stem are a frame number on their own evidence.
bool stands_alone(std::string_view stem, size_t begin, size_t end) {
  const auto separates = [](char c) { return c == '.' || c == '_' || c == '-' || c == ' '; };
  if (end < stem.size() && !separates(stem[end])) return false;
  if (begin == 0 || separates(stem[begin - 1])) return true;
  const bool is_height = begin >= 2 && stem[begin - 1] == 'x' && as_frame_number(stem.substr(begin - 2, 1));
  return end == stem.size() && end - begin >= 4 && !is_height;
}

}  // namespace

std::optional<NamePattern> NamePattern::parse(const std::string& path) {
  const size_t start = file_name_start(path);
  if (const size_t last = path.rfind('#'); last != std::string::npos && last >= start) {
    const size_t first = path.find_last_not_of('#', last) + 1;
    return NamePattern{path.substr(0, first), path.substr(last + 1), static_cast<int>(last + 1 - first)};
  }
  const size_t percent = path.rfind('%');
  if (percent == std::string::npos || percent < start) return std::nullopt;
  for (int digits = 1; digits <= 9; ++digits) {
    const std::string code = digits == 1 ? "%d" : fmt::format("%0{}d", digits);
    if (path.compare(percent, code.size(), code) == 0)
      return NamePattern{path.substr(0, percent), path.substr(percent + code.size()), digits};
  }
  return std::nullopt;
}

std::string NamePattern::name(int64_t number) const {
  return fmt::format("{}{:0{}}{}", before, number, digits, after);
}

std::map<int64_t, std::string> NamePattern::existing() const {
  namespace fs = std::filesystem;
  const std::string folder = before.substr(0, file_name_start(before));
  std::map<int64_t, std::string> found;
  std::error_code ends_the_list;
  for (fs::directory_iterator entry(folder.empty() ? "." : folder, ends_the_list), end; entry != end;
       entry.increment(ends_the_list)) {
    const std::string path = folder + entry->path().filename().string();
    if (path.size() <= before.size() + after.size() || !path.starts_with(before) || !path.ends_with(after))
      continue;
    const auto number =
        as_frame_number(path.substr(before.size(), path.size() - before.size() - after.size()));
    if (!number || (digits > 1 && path != name(*number))) continue;
    // Of two paddings of one number the shorter wins, whatever the order of the listing.
    std::string& kept = found[*number];
    if (kept.empty() || path.size() < kept.size()) kept = path;
  }
  return found;
}

std::optional<NumberedName> frame_number(const std::string& path, bool in_a_shot) {
  const size_t start = file_name_start(path);
  const std::string stem = std::filesystem::path(path).stem().string();
  std::optional<NumberedName> alone, in_a_word;
  for (size_t begin = stem.find_first_of(kDigits); begin != std::string::npos;) {
    const size_t end = std::min(stem.find_first_not_of(kDigits, begin), stem.size());
    const bool is_alone = stands_alone(stem, begin, end);
    const int digits_only = static_cast<int>(end - begin);
    const bool padded = stem[begin] == '0';
    // "shot.-005.exr" is negative; "shot-005.exr" is not.
    const int sign =
        begin >= 2 && stem[begin - 1] == '-' && (stem[begin - 2] == '.' || stem[begin - 2] == '_');
    if (const auto number = as_frame_number(stem.substr(begin - sign, digits_only + sign))) {
      const NamePattern pattern{path.substr(0, start + begin - sign), path.substr(start + end),
                                padded ? digits_only + sign : 1};
      (is_alone ? alone : in_a_word) = NumberedName{pattern, *number};
    }
    begin = stem.find_first_of(kDigits, end);
  }
  return alone || !in_a_shot ? alone : in_a_word;
}

FrameRange FrameRange::parse(const std::string& text) {
  const size_t cross = std::min(text.find('x'), text.size()), dash = std::min(text.find('-', 1), cross);
  const auto first = as_frame_number(text.substr(0, dash));
  const auto last = dash == cross ? first : as_frame_number(text.substr(dash + 1, cross - dash - 1));
  const auto step = cross == text.size() ? 1 : as_frame_number(text.substr(cross + 1));
  if (!first || !last || !step || *last < *first || *step < 1)
    fail("frames are given as N, FIRST-LAST or FIRST-LASTxSTEP, not '{}'", printable(text));
  return {*first, *last, *step};
}

}  // namespace isolume
