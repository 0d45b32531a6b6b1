// Walking a SPIR-V module.
#pragma once

#include <span>
#include <spirv/unified1/spirv.hpp>

#include "core/fail.h"
#include "core/shader/compiler.h"

namespace isolume {

struct Instruction {
  spv::Op op;
  size_t offset;                       // of its first word in the module
  std::span<const uint32_t> operands;  // the words after that one
};

inline std::vector<Instruction> instructions_of(const Spirv& module) {
  constexpr size_t kHeaderWords = 5;
  if (module.size() < kHeaderWords || module[0] != spv::MagicNumber) fail("this is not a SPIR-V module");
  std::vector<Instruction> instructions;
  for (size_t offset = kHeaderWords; offset < module.size();) {
    const size_t length = module[offset] >> spv::WordCountShift;
    if (length == 0 || offset + length > module.size()) fail("the SPIR-V module is cut short");
    instructions.push_back({static_cast<spv::Op>(module[offset] & spv::OpCodeMask), offset,
                            std::span(module).subspan(offset + 1, length - 1)});
    offset += length;
  }
  return instructions;
}

inline void append_instruction(Spirv& words, spv::Op op, const std::vector<uint32_t>& operands) {
  words.push_back(static_cast<uint32_t>(operands.size() + 1) << spv::WordCountShift | op);
  words.insert(words.end(), operands.begin(), operands.end());
}

}  // namespace isolume
