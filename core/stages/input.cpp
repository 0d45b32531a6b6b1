#include "core/stages/input.h"

#include "core/math/input.h"

namespace isolume {

Pass input_pass(ImageId color, int bits, bool has_alpha) {
  if (bits == 0) return {.kernel = {"input", "clean_input"}, .source = color};
  const double codes = 1 << bits;
  return {.kernel = {"input", "normalise_input", has_alpha},
          .constants = scalar::CodeConstants{static_cast<float>(1 / codes),
                                             static_cast<float>(1 / codes / (codes - 1))},
          .source = color};
}

}  // namespace isolume
