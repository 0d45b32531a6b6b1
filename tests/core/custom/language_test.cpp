// What the source may say and what it means, against float64 and against values worked out by hand.
#include <cmath>

#include "tests/core/custom/support.h"

namespace isolume::test {
namespace {

// `expression` where the colour, which the compiler cannot know, is (0, 1, -1).
float value_of(const std::string& expression, const std::string& before = "") {
  const Custom stage{
      .source =
          fmt::format("vec3 pixel(vec3 c) {{ float zero = c.r, one = c.g; int i0 = int(c.r), i1 = int(c.g);\n"
                      "{} return vec3({}); }}",
                      before, expression)};
  return sample_at(run_alone(stage, image_of(1, 1, 3, [](int, int, int c) { return c == 2 ? -1 : c; })), 0,
                   0);
}

void compile(const std::string& source, const NamedNumbers& params = {}) {
  Stage(Custom{.source = source, .params = params});
}

TEST(CustomLanguage, LibraryMatchesFloat64) {
  struct Case {
    const char* call;
    double low, high;
    double (*exact)(double);
  };
  const Case cases[]{
      {"exact_divide(3.0, x)", -9, -0.01, [](double x) { return 3 / x; }},
      {"exact_sqrt(x) + exact_cbrt(x)", 0, 100, [](double x) { return std::sqrt(x) + std::cbrt(x); }},
      {"exact_inversesqrt(x)", 0.01, 100, [](double x) { return 1 / std::sqrt(x); }},
      {"exact_exp(x) + exact_exp2(x)", -5, 5, [](double x) { return std::exp(x) + std::exp2(x); }},
      {"exact_log(x) + exact_log2(x)", 0.01, 100, [](double x) { return std::log(x) + std::log2(x); }},
      {"exact_pow(x, 2.25)", 0, 4, [](double x) { return std::pow(x, 2.25); }},
      {"exact_sin(x) + 0.5 * exact_cos(x)", -4, 4, [](double x) { return std::sin(x) + 0.5 * std::cos(x); }},
      {"exact_tan(x)", -1, 1, [](double x) { return std::tan(x); }},
      {"exact_tanh(x)", -30, 30, [](double x) { return std::tanh(x); }},
      {"exact_atan(x)", -9, 9, [](double x) { return std::atan(x); }},
      {"exact_atan(x, -0.5)", -3, 3, [](double x) { return std::atan2(x, -0.5); }},
      {"exact_asin(x) - 2.0 * exact_acos(x)", -1, 1,
       [](double x) { return std::asin(x) - 2 * std::acos(x); }},
      {"exact_mod(x, 3.0)", -256, 256, [](double x) { return x - 3 * std::floor(x / 3); }},
      {"exact_mod(x, -7.0)", -256, 256, [](double x) { return x + 7 * std::floor(x / -7); }},
      {"roundEven(x) + 8.0 * trunc(x) + 64.0 * ceil(x)", -4, 4,
       [](double x) { return std::rint(x) + 8 * std::trunc(x) + 64 * std::ceil(x); }},
      {"fract(x) + sign(x) + 4.0 * step(1.0, x)", -4, 4,
       [](double x) { return x - std::floor(x) + (x > 0) - (x < 0) + 4 * (x >= 1); }},
      {"exact_smoothstep(1.0, 3.0, x)", 1, 3, [](double x) { return (x - 1) * (x - 1) * (4 - x) / 4; }},
      {"exact_mix(vec3(2.0), vec3(5.0), x).z", -1, 2, [](double x) { return 2 + 3 * x; }},
      {"exact_distance(vec2(x, 3.0), vec2(1.0))", -5, 5, [](double x) { return std::hypot(x - 1, 2); }},
      {"exact_normalize(vec4(1.0, 2.0, 2.0, x)).w", -5, 5, [](double x) { return x / std::hypot(x, 3); }},
      {"exact_cross(vec3(x, 2.0, 3.0), vec3(4.0, 5.0, 6.0)).y", -5, 5, [](double x) { return 12 - 6 * x; }},
      {"exact_reflect(vec2(x, 1.0), vec2(0.6, 0.8)).x", -2, 2, [](double x) { return 0.28 * x - 0.96; }}};
  for (const Case& one : cases) {
    const Image in =
        image_of(1025, 1, 1, [&](int x, int, int) { return one.low + (one.high - one.low) * x / 1024; });
    const Image out =
        run_alone({.source = fmt::format("float pixel(float x) {{ return {}; }}", one.call)}, in);
    for (int x = 0; x < in.width(); ++x) {
      const double exact = one.exact(sample_at(in, x, 0));
      ASSERT_NEAR(sample_at(out, x, 0), exact, 2e-6 * std::max(std::abs(exact), 1.0))
          << one.call << " at " << sample_at(in, x, 0);
    }
  }
}

TEST(CustomLanguage, VectorsMatricesAndStructs) {
  const std::string m = "mat2x3 m = one * mat2x3(1, 2, 3, 4, 5, 6);";
  EXPECT_EQ(value_of("(m * vec2(10, 100)).y", m), 520);
  EXPECT_EQ(value_of("(vec3(1, 10, 100) * m).y", m), 654);
  EXPECT_EQ(value_of("transpose(m)[2][0] + 10.0 * transpose(m)[0][1]", m), 43);
  EXPECT_EQ(value_of("(m * mat2(1, 10, 100, 1000))[1][2]", m), 6300);
  EXPECT_EQ(value_of("m[i1][i1 + 1]", m), 6);
  EXPECT_EQ(value_of("outerProduct(vec3(1, 2, 3), vec2(one, 10))[1][2]"), 30);
  EXPECT_EQ(value_of("v.x + 10.0 * v.z", "vec3 v = c; v.zx = vec2(one, 5.0);"), 15);
  EXPECT_EQ(value_of("mix(c, vec3(7.0), lessThan(c, vec3(0.0))).b"), 7);
  EXPECT_EQ(value_of("int(any(lessThan(c, vec3(0)))) + 2 * int(all(lessThan(c, vec3(1)))) + 4 * int(c == c)"),
            5);
  EXPECT_EQ(
      value_of("s[1].b[1].y + s[0].b[1].y", "struct S { int a; vec2 b[2]; } s[2]; s[i1].b[i1].y = 9.0;"), 9);
  EXPECT_EQ(value_of("t[i1 + 1].y", "const vec2 t[3] = vec2[](vec2(1, 2), vec2(3, 4), vec2(5, 6));"), 6);
}

TEST(CustomLanguage, WhatGlslLeavesOpenIsDefined) {
  EXPECT_EQ(value_of("7 / i0"), 0);
  EXPECT_EQ(value_of("7 % i0"), 7);
  EXPECT_EQ(value_of("(-7 * i1) / 2 * 10 + (-7 * i1) % 3"), -31);
  EXPECT_EQ(value_of("(i1 << 31) / -i1"), -0x1p31);
  EXPECT_EQ(value_of("i1 << (i1 + 33)"), 4);
  EXPECT_EQ(value_of("(-8 * i1) >> 1"), -4);
  EXPECT_EQ(value_of("int(one * 1e10)"), 2147483520.0F);
  EXPECT_EQ(value_of("int(one * -1e10)"), -0x1p31);
  EXPECT_EQ(value_of("uint(-one)"), 0);
  EXPECT_EQ(value_of("uint(one * 3e9)"), 3e9F);
  EXPECT_EQ(value_of("c[i1 + 40] + 10.0 * (c + 2.0)[-i1]"), 19);
  EXPECT_EQ(value_of("unset + one", "float unset;"), 1);
  EXPECT_EQ(value_of("floatBitsToUint(-zero)"), 0);
  EXPECT_EQ(value_of("uintBitsToFloat(0x7fc00000u + uint(i0)) + one"), 1);
  EXPECT_EQ(value_of("exact_divide(one, zero)"), 0x1p32);
  EXPECT_EQ(value_of("exact_divide(zero, zero)"), 0);
  EXPECT_EQ(value_of("x - x", "float x = one * 1e9; for (int i = 0; i < 9; ++i) x *= x;"), 0);
  EXPECT_EQ(value_of("(floatBitsToUint(x) >> 23) == 0u && floatBitsToUint(x) != 0u",
                     "float x = one * 1e-10; x *= x; x *= x;"),
            0);
}

TEST(CustomLanguage, ErrorsGiveTheUsersLine) {
  const auto on_line_4 = [](const std::string& statement) {
    return "/* a\ncomment */\nvec3 pixel(vec3 c) {\n" + statement + "\nreturn c;\n}";
  };
  EXPECT_ERROR(compile(on_line_4("c *= gian;"), {{"gain", {1}}}),
               "custom: line 4: 'gian' : undeclared identifier");
  EXPECT_ERROR(compile(on_line_4("c = c / c.r;")),
               "line 4: devices round float division differently; use exact_divide");
  EXPECT_ERROR(compile(on_line_4("c = fma(c, c, c);")),
               "line 4: devices round fma differently; use a * b + c");
  EXPECT_ERROR(compile(on_line_4("c.r = float(gl_GlobalInvocationID.x);")),
               "line 4: a custom pass has only its own");
  EXPECT_ERROR(compile(on_line_4("c.r = float(double(c.g) * 3.1lf);")),
               "line 4: a custom pass has only its own");
  EXPECT_ERROR(compile(on_line_4("barrier();")), "line 4: a custom pass works on one pixel");
  EXPECT_ERROR(compile(on_line_4("c.r = modf(c.g, c.b);")), "line 4: this line calls a built-in function");
  EXPECT_ERROR(compile(on_line_4("c = image_at(Image(int(c.r)), pixel_xy).rgb;")),
               "line 4: an image is a name in quotes");
  EXPECT_ERROR(compile(on_line_4("c = image_at(\"input, pixel_xy).rgb;")), "line 4: an image's name lacks");
  EXPECT_ERROR(compile(on_line_4("isolume_output(vec4(1));")), "line 4: names that start with isolume_");
  EXPECT_ERROR(compile(on_line_4("# include \"core/math/rgb.h\"")),
               "line 4: #include is not for a custom pass");
  EXPECT_ERROR(compile(on_line_4("#extension GL_ARB_gpu_shader_int64 : require")), "line 4: #extension");
  EXPECT_ERROR(compile("\nuniform float gain;"), "line 2: a custom pass declares no 'uniform'");
  EXPECT_ERROR(compile("float f(float x) {\nreturn sqrt(x);\n}\nfloat pixel(float x) { return f(x); }"),
               "line 2: ");
  for (const char* call : {"pow(c, c)",
                           "sqrt(c)",
                           "inversesqrt(c)",
                           "exp(c)",
                           "exp2(c)",
                           "log(c)",
                           "log2(c)",
                           "sin(c)",
                           "cos(c)",
                           "tan(c)",
                           "asin(c)",
                           "acos(c)",
                           "atan(c)",
                           "atan(c, c)",
                           "tanh(c)",
                           "mod(c, 2.0)",
                           "mix(c, c, 0.5)",
                           "dot(c, c)",
                           "smoothstep(0.0, 1.0, c)",
                           "length(c)",
                           "distance(c, c)",
                           "normalize(c)",
                           "cross(c, c)",
                           "reflect(c, c)"}) {
    const std::string name = split(call, '(').front();
    EXPECT_ERROR(compile(on_line_4(fmt::format("c += {};", call))),
                 fmt::format("line 4: devices round {0} differently; use exact_{0}", name));
    EXPECT_NO_THROW(compile(on_line_4(fmt::format("c += exact_{};", call))));
  }
}

TEST(CustomLanguage, RefusesWhatIsNoFunctionOfAPixel) {
  const std::string fine = "vec3 pixel(vec3 c) { return c; }";
  EXPECT_ERROR(compile(fine + "\nvoid main() {}"), "line 2: a custom pass has pixel() in place of main()");
  EXPECT_ERROR(compile("look.glsl"), "must be GLSL text that defines vec3 pixel(vec3 color)");
  EXPECT_ERROR(compile("vec3 pixel(vec3 c, float k) { return c; }"), "must be vec3 pixel(vec3 color)");
  EXPECT_ERROR(compile("vec3 pixel(vec3 c) { return c;"), "ends too early");
  EXPECT_ERROR(compile("vec3 pixel(vec3 c) { return pixel(c); }"), "Recursion");
  EXPECT_ERROR(compile("vec3 f(vec3 c); vec3 pixel(vec3 c) { return f(c); }"), "No function definition");
  EXPECT_ERROR(compile("float a[100000000]; " + fine), "more than 16384 numbers");
  EXPECT_ERROR(compile(fine, {{"a = 1; float b", {1}}}), "params: 'a = 1; float b' is not a name");
  EXPECT_ERROR(compile(fine, {{"a", {1}}, {"float", {1}}}), "params: 'float' is not a name");
  EXPECT_ERROR(compile(fine, {{"a", Numbers(200, 1)}}), "params holds at most");
  EXPECT_ERROR(compile(fine, {{"a", {NAN}}}), "custom.params must be names");
  std::string doubling = "float f0(float x) { return x + 1.0; }\n";
  for (int i = 1; i < 40; ++i)
    doubling += fmt::format("float f{0}(float x) {{ return f{1}(f{1}(x)); }}\n", i, i - 1);
  EXPECT_ERROR(compile(doubling + "float pixel(float x) { return f39(x); }"), "too large");
}

TEST(CustomLanguage, SourceAsEditorsSaveIt) {
  const std::string start =
      "\xEF\xBB\xBF// \xC3\xA9 \"uniform\r\n#define TWICE(x) \\\r\n(2.0 * x)\r\nfloat pixel(float x) {\r\n";
  const Image in = image_of(1, 1, 1, [](int, int, int) { return 3; });
  EXPECT_EQ(sample_at(run_alone({.source = start + "return TWICE(x); } // end"}, in), 0, 0), 6);
  EXPECT_ERROR(compile(start + "return y; }"), "line 5: 'y'");
}

}  // namespace
}  // namespace isolume::test
