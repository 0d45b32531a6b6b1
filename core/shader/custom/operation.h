// One step of a custom pass's program. Plain data, as each build of the CPU reference reads it.
#pragma once

#include <cstdint>

#include "core/math/custom.h"

namespace isolume::custom {

// `a`, `b` and `c` are the operands, and `n` is the number in the operation itself.
enum class Op : uint8_t {
  literal,   // n
  constant,  // word n of the pass's constants
  color,     // channel n of the pixel
  column,
  row,
  load,          // channel n % 4 of read image n / 4 at (a, b), clamped to the image
  lookup,        // table[n + a]
  select,        // a ? b : c
  multiply_add,  // a * b + c, rounded twice
  clamp,
  copy,    // a. A loop's variables are the only registers that are written twice, and only by this.
  loop,    // while (a) {    n is the index of its `repeat`
  repeat,  // }              n is the index of its `loop`
  output,  // channel n of the result is a, and not the pixel's own
  fault,   // the pixel has used up the loop budget if a
#define ISOLUME_OP(name, result) name,
  CUSTOM_OPERATIONS(ISOLUME_OP, ISOLUME_OP, ISOLUME_OP, ISOLUME_OP)
#undef ISOLUME_OP
};

inline constexpr int kNoRegister = -1;

// The CPU reference keeps this many registers on a thread's stack.
inline constexpr int kMostRegisters = 4096;

struct Operation {
  Op op;
  int target;
  int operands[3];  // kNoRegister after the last
  uint32_t number;
};

}  // namespace isolume::custom
