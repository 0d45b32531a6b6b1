// Any text is refused, or gives a table that survives being written and read again.
#include "core/io/cube.h"

#include "tests/fuzz/fuzz.h"

namespace {

bool same_part(const isolume::LutPart& a, const isolume::LutPart& b) {
  return a.size == b.size && a.domain_min == b.domain_min && a.domain_max == b.domain_max &&
         (a.size == 0 || *a.entries == *b.entries);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace isolume;
  if (const auto lut = fuzz::parsed(data, size, parse_cube)) {
    const LutTable again = parse_cube(format_cube(*lut));
    fuzz::require(same_part(lut->curves, again.curves) && same_part(lut->cube, again.cube));
  }
  return 0;
}
