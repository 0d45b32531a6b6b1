// File names with a frame number in them.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

namespace isolume {

// "shot.####.exr" or "shot.%04d.exr": the text on either side of the number.
struct NamePattern {
  std::string before, after;
  int digits = 1;  // padded with zeros to this many; 1 also matches padded numbers

  // Nothing if the file name, without its folder, has no place for a number.
  static std::optional<NamePattern> parse(const std::string& path);

  std::string name(int64_t number) const;
  // The files that match, by number.
  std::map<int64_t, std::string> existing() const;
};

struct NumberedName {
  NamePattern pattern;
  int64_t number = 0;
};

// The frame number of "shot.0042.exr", "0042_beauty.exr" or "shot0042.exr". Digits that are part of a word,
// as in "Rec709.exr" or "frame7.exr", count only `in_a_shot`.
std::optional<NumberedName> frame_number(const std::string& path, bool in_a_shot);

struct FrameRange {
  int64_t first = 0, last = 0, step = 1;

  static FrameRange parse(const std::string& text);  // "7", "1001-1100" or "1-99x2"
  bool holds(int64_t number) const {
    return number >= first && number <= last && (number - first) % step == 0;
  }
};

}  // namespace isolume
