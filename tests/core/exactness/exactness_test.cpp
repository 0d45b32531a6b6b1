#include "core/shader/exactness.h"

#include <algorithm>

#include "core/shader/instructions.h"
#include "tests/support/expect_error.h"

namespace isolume::test {
namespace {

// The expression is in a called function, where `precise` would not reach.
std::string shader_of(const std::string& expression) {
  return "#version 450\nlayout(local_size_x = 1) in;\nlayout(binding = 0) buffer B { float v[]; };\n"
         "float f(float a, float b, float c) { return " +
         expression +
         "; }\n"
         "void main() { v[3] = f(v[0], v[1], v[2]); }\n";
}

TEST(AllowList, RefusesWhatDevicesRoundDifferently) {
  const auto build = [](const std::string& expression) {
    compile_shader(shader_of(expression), {}, Math::exact);
  };
  EXPECT_ERROR(build("pow(a, b)"), "uses pow");
  EXPECT_ERROR(build("a / b"), "uses float division");
  EXPECT_ERROR(build("fma(a, b, c)"), "uses fma");
  EXPECT_ERROR(build("sqrt(a)"), "exact_sqrt");
  EXPECT_ERROR(build("mix(a, b, c)"), "uses mix");
  EXPECT_ERROR(build("dot(vec2(a, b), vec2(c))"), "uses dot");
  EXPECT_ERROR(build("mod(a, b)"), "OpFMod");
  EXPECT_ERROR(build("float(packHalf2x16(vec2(a, b)))"), "not on the list");
  EXPECT_ERROR(build("float(double(a) * 1.1lf)"), "64-bit");
  EXPECT_NO_THROW(build("floor(max(a * b + c, -abs(a)))"));
  EXPECT_NO_THROW(compile_shader(shader_of("pow(a, b) / c"), {}, Math::native));
}

TEST(AllowList, CatchesAShaderBuiltWithoutNoContraction) {
  Spirv module = compile_glsl(shader_of("(vec2(a, b) * c).y * b + c - a"));
  EXPECT_ERROR(check_exact(module), "without NoContraction");
  forbid_contraction(module);
  EXPECT_NO_THROW(check_exact(module));

  // Any one decoration that goes missing is caught too.
  int decorations = 0;
  for (const Instruction& instruction : instructions_of(module)) {
    if (instruction.op != spv::OpDecorate || instruction.operands[1] != spv::DecorationNoContraction)
      continue;
    ++decorations;
    Spirv damaged = module;
    const auto first = damaged.begin() + static_cast<ptrdiff_t>(instruction.offset);
    damaged.erase(first, first + 3);
    EXPECT_ERROR(check_exact(damaged), "without NoContraction");
  }
  EXPECT_EQ(decorations, 4);
}

}  // namespace
}  // namespace isolume::test
