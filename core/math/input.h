// The frame's colour on its way in, and straight alpha on its way out.
#ifndef ISOLUME_MATH_INPUT_H
#define ISOLUME_MATH_INPUT_H

#include "core/math/exact.h"

MATH_BEGIN

// code / (2^n - 1) as code * 2^-n plus the small rest, so that the largest code gives exactly 1.
CONSTANTS(CodeConstants) { float step, rest; };

PIXEL_FN real normalise_code(real code, IN(CodeConstants) k) { return code * k.step + code * k.rest; }

PIXEL_FN mask needs_repair(rgba p) {
  return !(is_finite(p.color.r) && is_finite(p.color.g) && is_finite(p.color.b) && is_finite(p.alpha));
}

// Light at alpha 0 has nothing to be divided by, and stays as it is.
PIXEL_FN rgb without_alpha(rgba p) {
  return choose(p.alpha > 0.0f, scale(p.color, reciprocal(p.alpha)), p.color);
}

MATH_END
#endif
