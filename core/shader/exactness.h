// What makes a SPIR-V module give the same bits on every device.
#pragma once

#include "core/shader/compiler.h"

namespace isolume {

// Puts NoContraction on every float add, subtract and multiply. GLSL's `precise` does not reach into the
// functions that an expression calls.
void forbid_contraction(Spirv& module);

// Refuses a module with an operation that devices may round differently, or one that lacks NoContraction.
void check_exact(const Spirv& module);

// Execution modes of SPV_KHR_float_controls for 32-bit floats, for a device that offers them.
struct FloatControls {
  bool round_to_nearest_even = false;
  bool preserve_zero_inf_nan = false;
};

void request_float_controls(Spirv& module, const FloatControls& controls);

}  // namespace isolume
