// A compute shader's SPIR-V as source text for the other APIs, by SPIRV-Cross.
#pragma once

#include <string>

#include "core/shader/compiler.h"

namespace isolume::gpu {

enum class Language : unsigned char {
  glsl,  // 4.30
  essl,  // 3.20: the first version with `precise`
  hlsl,  // shader model 5.0; binding n is register bn, tn (read only) or un
  msl,   // 2.0; binding n is buffer(n), and the entry point is main0
};

// Each operation that has NoContraction becomes a `precise` variable of its own, so that nothing depends on
// how far a compiler carries `precise` through calls and returns. In MSL it becomes a call that is not
// optimised.
std::string translate(Spirv module, Language language);

}  // namespace isolume::gpu
