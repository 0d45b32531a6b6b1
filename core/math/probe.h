// The sums by which a device shows that it rounds each operation by itself, to nearest even.
#ifndef ISOLUME_MATH_PROBE_H
#define ISOLUME_MATH_PROBE_H

#include "core/math/language.h"

MATH_BEGIN

const int kProbeChecks = 7;

// Each result is used once, since compilers fuse and reorder only what nothing else needs.
PIXEL_FN real probe_result(int check, real a, real b, real c) {
  if (check == 0) return a + c;
  if (check == 1) return a * c;
  if (check == 2) return real(integer(bits_of(a) >> 1u));
  if (check == 3) return a * b + c;
  if (check == 4) return (a + b) - b;
  if (check == 5) return (b + 12582912.0f) - 12582912.0f;
  return (c * 0.3f) * 0.7f + (a * 1.1f + a * 1.3f);
}

MATH_END
#endif
