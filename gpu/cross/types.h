// The types of a SPIR-V module, with their names and layout. It refers to the module's words.
#pragma once

#include <map>

#include "core/shader/instructions.h"

namespace isolume::gpu {

inline std::string_view literal_string(std::span<const uint32_t> words) {
  return reinterpret_cast<const char*>(words.data());
}

struct ModuleTypes {
  using Member = std::pair<uint32_t, uint32_t>;  // a struct's id, and an index

  explicit ModuleTypes(const std::vector<Instruction>& instructions) {
    for (const Instruction& instruction : instructions) {
      const auto& [op, offset, operands] = instruction;
      if (op >= spv::OpTypeVoid && op <= spv::OpTypeFunction) declarations.emplace(operands[0], instruction);
      if (op == spv::OpConstant) constants[operands[1]] = operands[2];
      if (op == spv::OpMemberName) names[{operands[0], operands[1]}] = literal_string(operands.subspan(2));
      if (op == spv::OpMemberDecorate && operands[2] == spv::DecorationOffset)
        offsets[{operands[0], operands[1]}] = operands[3];
      if (op == spv::OpDecorate && operands[1] == spv::DecorationArrayStride)
        strides[operands[0]] = operands[2];
      if (op == spv::OpDecorate && operands[1] == spv::DecorationBlock) uniform_block = operands[0];
    }
  }

  std::map<uint32_t, Instruction> declarations;
  std::map<uint32_t, uint32_t> constants, strides;
  std::map<Member, std::string_view> names;
  std::map<Member, uint32_t> offsets;
  uint32_t uniform_block = 0;  // in SPIR-V 1.0 a storage buffer is a BufferBlock, not a Block
};

}  // namespace isolume::gpu
