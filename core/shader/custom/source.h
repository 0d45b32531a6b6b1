// A user's text, made into a whole shader and compiled.
#pragma once

#include "core/shader/compiler.h"
#include "core/shader/custom/program.h"

namespace isolume::custom {

// The user's lines keep their numbers. Everything around them is numbered from here.
inline constexpr int kFirstForeignLine = 1000000;

// The start of every name that a user may neither call nor declare.
inline constexpr std::string_view kReservedPrefix = "isolume_";

struct Compiled {
  Spirv spirv;                      // with line numbers
  std::vector<std::string> images;  // see Program
  bool per_channel = false;
};

Compiled compile_function(std::string_view source, const ParameterSizes& parameters);

}  // namespace isolume::custom
