// The types, constants and functions of a SPIR-V module that glslang made.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/shader/instructions.h"

namespace isolume::custom {

// The most scalars that a function's variables may hold together.
inline constexpr size_t kMostCells = 16384;

// A value is its scalars, laid end to end.
struct Type {
  spv::Op kind;
  size_t size = 1;              // in scalars
  bool is_signed = false;       // of an integer or a vector of them
  bool is_float = false;        // of a float or a vector of them
  std::vector<uint32_t> parts;  // the type of each component, column, element or member; or the pointee
};

struct Statement {
  spv::Op op;
  std::span<const uint32_t> operands;
  int line;
};

struct Block {
  uint32_t label = 0;
  std::vector<Statement> statements;
  uint32_t loop_merge = 0;  // of a loop's header: the block after the loop
};

struct Function {
  std::string name;
  std::vector<uint32_t> parameters;
  // Only a loop's last branch goes backward, and a loop's blocks lie between its header and its merge block.
  std::vector<Block> blocks;
};

// Points into the words that it is made from.
struct Module {
  explicit Module(const Spirv& words);

  std::map<uint32_t, Type> types;  // only those made of 32-bit numbers and booleans
  std::vector<Statement> globals;  // constants and variables
  std::map<uint32_t, Function> functions;
  uint32_t entry = 0;
};

}  // namespace isolume::custom
