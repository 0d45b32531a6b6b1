// What a host has to know of a compute shader, read from its SPIR-V.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "core/shader/compiler.h"

namespace isolume::gpu {

// A scalar or a vector of 32-bit numbers in the uniform block.
struct ConstantField {
  std::string name;  // "of_step_1.rays.step_x", "images[0]"
  std::string type;  // "float", "int" or "uint"
  size_t offset = 0;
  size_t count = 1;
};

struct ShaderInterface {
  std::array<uint32_t, 3> group_size{};
  std::vector<ConstantField> constants;
};

ShaderInterface reflect(const Spirv& module);

}  // namespace isolume::gpu
