// A user's GLSL function as a program that means the same on every backend.
//
//   source.h    surrounds the text with library.glsl, the parameters and a main(); glslang makes SPIR-V of it
//   module.h    reads that SPIR-V
//   lowering.h  inlines its calls, and turns vectors into scalars and branches into selects
//   builder.h   folds constants and keeps floats normal
//   schedule.h  drops what is not used and assigns registers
//
// reference/custom.cpp interprets the program and gpu/shader_source.cpp prints it, so no word of the user's
// text reaches a shader.
#pragma once

#include <array>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "core/shader/custom/operation.h"

namespace isolume::custom {

// How often the loops of one pass may repeat for one pixel, all together. Mesa's software drivers end a
// shader's loops after 65535 rounds, which the passes of a fused shader share.
inline constexpr uint32_t kLoopBudget = 10000;

// A function's images are numbered: these three, then those that it names.
inline constexpr std::array<std::string_view, 3> kOwnImages{"color", "depth", "normal"};
inline constexpr size_t kMostImages = 9;

// Where things are among the words of CustomConstants.
inline constexpr size_t kFrameIndexWord = 0;
inline constexpr size_t kSizeWords = 1;  // the width and height of each image
inline constexpr size_t kParameterWords = kSizeWords + 2 * kMostImages;
inline constexpr size_t kConstantWords = 128;

// How many numbers each parameter has. They lie one after another, in this order.
using ParameterSizes = std::map<std::string, size_t>;

struct Program {
  std::vector<Operation> operations;
  std::vector<uint32_t> table;
  int uniform_registers = 0;  // the first ones; each holds one value for a whole row of pixels
  int registers = 0;
  std::vector<std::string> images;  // names, by number
  std::vector<size_t> reads;        // the numbers of those that it loads from
  bool has_loops = false;
  bool per_channel = false;  // the function takes and gives one float
};

// An error names `owner` and the line of `source`.
Program compile_program(std::string_view owner, std::string_view source, const ParameterSizes& parameters);

// The function op_<name> of core/math/custom.h does the operation. Empty for those that have none.
std::string_view op_name(Op op);

}  // namespace isolume::custom
