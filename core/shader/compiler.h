// GLSL in, SPIR-V out.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "core/graph/backend.h"

namespace isolume {

using Spirv = std::vector<uint32_t>;
using ShaderFiles = std::map<std::string_view, std::string_view>;  // text by #include path

const ShaderFiles& math_files();  // core/math, and the GLSL around a custom pass

enum class LineNumbers : unsigned char { drop, keep };

// A compute shader for Vulkan 1.0, as glslang gives it. It may include core/math and `files`.
Spirv compile_glsl(const std::string& source, const ShaderFiles& files = {},
                   LineNumbers lines = LineNumbers::drop);

// With exact maths the module is also decorated and checked; see exactness.h.
Spirv compile_shader(const std::string& source, const ShaderFiles& files, Math math);

}  // namespace isolume
