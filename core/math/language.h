// Every file in this folder compiles as GLSL and as C++. A formula works on lanes: `real`, `integer`, `word`
// and `mask` are one value in a shader or on the host, and several pixels at once in the CPU reference.
// Plain `float`, `int` and `uint` are the same for every pixel and may be branched on; lanes use select().
//
// Write each constant as one literal with an f suffix: glslang folds constant expressions in double.
#ifndef ISOLUME_MATH_LANGUAGE_H
#define ISOLUME_MATH_LANGUAGE_H

#ifdef __cplusplus

#ifdef ISOLUME_LANES_HEADER
#include ISOLUME_LANES_HEADER
#else
#include "core/math/scalar_lanes.h"
#endif

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types.
#define MATH_BEGIN namespace isolume::ISOLUME_LANES {
#define MATH_END }
#define PIXEL_FN [[gnu::always_inline]] inline
#define IN(Type) const Type&
#define UNUSED(name)
// A block of constants. With members that are 32-bit scalars or other such blocks, its layout is std140's.
#define CONSTANTS(Name)                                               \
  struct Name;                                                        \
  constexpr const char* constants_name(const Name*) { return #Name; } \
  struct alignas(16) Name
// NOLINTEND(bugprone-macro-parentheses)

#else

#include "core/math/shader_lanes.glsl"

#define MATH_BEGIN
#define MATH_END
#define PIXEL_FN
#define IN(Type) Type
#define UNUSED(name) name
#define CONSTANTS(Name) struct Name

#endif
#endif
