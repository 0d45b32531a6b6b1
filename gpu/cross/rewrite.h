// Changes to a module that keep its meaning, and without which SPIRV-Cross's output would not.
#pragma once

#include "core/shader/compiler.h"

namespace isolume::gpu {

// In MSL, SPIRV-Cross protects OpFMul but not OpVectorTimesScalar. This turns the second into the first.
Spirv with_scalars_spread(const Spirv& module);

// Direct3D packs a member into the unused end of the struct before it, where std140 starts a new 16 bytes.
// This fills the end of every struct in the uniform block, so that the two layouts are the same.
Spirv with_structs_padded(const Spirv& module);

// glslang follows `precise` from a member of a call's result to the same member of its arguments, and never
// ends on `p = f(p.color)`. It does not follow an `out` parameter, which this makes of every struct result.
// The module is then fit for SPIRV-Cross only, as it may declare a type twice.
Spirv with_struct_results_as_parameters(const Spirv& module);

}  // namespace isolume::gpu
