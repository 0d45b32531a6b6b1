// The contents of a LUT file: per-channel curves, a cube, or curves (the shaper) followed by a cube.
#pragma once

#include <array>
#include <memory>
#include <string>
#include <vector>

#include "core/graph/image.h"

namespace isolume {

inline constexpr int kMaxCubeSize = 256;
inline constexpr int kMaxCurveSize = 1 << 20;

struct LutPart {
  int size = 0;  // entries along one axis; 0 when the part is absent
  std::array<double, 3> domain_min{0, 0, 0};
  std::array<double, 3> domain_max{1, 1, 1};
  // Four floats an entry (R, G, B, 0). In a cube red varies fastest, then green, then blue.
  std::shared_ptr<const Table> entries;
};

struct LutTable {
  LutPart curves;
  LutPart cube;
  std::string title;
  std::string comments;  // one a line, without the '#'
  std::vector<std::string> warnings;

  // Refuses a table with no part, a size past the limits, an empty domain or an entry that is not finite.
  void check() const;
};

// A LUT as a setting holds it: the file that it comes from, if any, and its contents once they are read.
struct LutSource {
  LutSource() = default;
  LutSource(const char* file) : path(file) {}
  LutSource(std::string file) : path(std::move(file)) {}
  LutSource(LutTable contents) : table(std::make_shared<const LutTable>(std::move(contents))) {}
  bool operator==(const LutSource&) const = default;

  std::string path;
  std::string layout;  // the layout that `table` was read with
  std::shared_ptr<const LutTable> table;
};

LutTable identity_cube(int size);

}  // namespace isolume
