#include "core/shader/custom/arithmetic.h"

#include <spirv-tools/libspirv.h>
#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>

namespace isolume::custom {
namespace {

using namespace spv;

// Instructions and GLSL.std.450's functions in one range of numbers.
constexpr uint32_t extended(uint32_t function) { return 0x10000 + function; }

struct Inexact {
  uint32_t code;
  std::string_view name, instead;  // exact_<name> if `instead` is empty
};

// clang-format off
constexpr Inexact kInexact[]{
    {OpFDiv, "float division", "exact_divide(a, b), or multiply by a constant"}, {OpFMod, "mod"}, {OpDot, "dot"},
    {extended(GLSLstd450Fma), "fma", "a * b + c"}, {extended(GLSLstd450Round), "round", "roundEven"},
    {extended(GLSLstd450Pow), "pow"}, {extended(GLSLstd450Sqrt), "sqrt"}, {extended(GLSLstd450InverseSqrt), "inversesqrt"},
    {extended(GLSLstd450Exp), "exp"}, {extended(GLSLstd450Exp2), "exp2"}, {extended(GLSLstd450Log), "log"},
    {extended(GLSLstd450Log2), "log2"}, {extended(GLSLstd450Sin), "sin"}, {extended(GLSLstd450Cos), "cos"},
    {extended(GLSLstd450Tan), "tan"}, {extended(GLSLstd450Asin), "asin"}, {extended(GLSLstd450Acos), "acos"},
    {extended(GLSLstd450Atan), "atan"}, {extended(GLSLstd450Atan2), "atan"}, {extended(GLSLstd450Tanh), "tanh"},
    {extended(GLSLstd450Sinh), "sinh", "exact_exp"}, {extended(GLSLstd450Cosh), "cosh", "exact_exp"},
    {extended(GLSLstd450FMix), "mix"}, {extended(GLSLstd450SmoothStep), "smoothstep"},
    {extended(GLSLstd450Length), "length"}, {extended(GLSLstd450Distance), "distance"},
    {extended(GLSLstd450Normalize), "normalize"}, {extended(GLSLstd450Cross), "cross"}, {extended(GLSLstd450Reflect), "reflect"}};

// Those that are one operation, perhaps on swapped operands, perhaps negated.
struct Direct {
  uint32_t code;
  Op op;
  bool swapped = false, negated = false;
};

constexpr Direct kDirect[]{
    {OpFNegate, Op::negate}, {OpFAdd, Op::add}, {OpFSub, Op::subtract}, {OpFMul, Op::multiply},
    {OpVectorTimesScalar, Op::multiply}, {OpMatrixTimesScalar, Op::multiply},
    {OpIAdd, Op::int_add}, {OpISub, Op::int_subtract}, {OpIMul, Op::int_multiply}, {OpUDiv, Op::uint_divide},
    {OpShiftLeftLogical, Op::shift_left}, {OpShiftRightLogical, Op::shift_right}, {OpShiftRightArithmetic, Op::shift_signed},
    {OpBitwiseAnd, Op::bit_and}, {OpBitwiseOr, Op::bit_or}, {OpBitwiseXor, Op::bit_xor}, {OpNot, Op::bit_not},
    {OpLogicalAnd, Op::bit_and}, {OpLogicalOr, Op::bit_or}, {OpLogicalNotEqual, Op::bit_xor}, {OpLogicalNot, Op::bit_not},
    {OpLogicalEqual, Op::int_equal}, {OpIEqual, Op::int_equal}, {OpINotEqual, Op::int_equal, false, true},
    {OpSLessThan, Op::int_less}, {OpSGreaterThan, Op::int_less, true},
    {OpSGreaterThanEqual, Op::int_less, false, true}, {OpSLessThanEqual, Op::int_less, true, true},
    {OpULessThan, Op::uint_less}, {OpUGreaterThan, Op::uint_less, true},
    {OpUGreaterThanEqual, Op::uint_less, false, true}, {OpULessThanEqual, Op::uint_less, true, true},
    {OpFOrdLessThan, Op::less}, {OpFOrdGreaterThan, Op::less, true},
    {OpFOrdLessThanEqual, Op::less_equal}, {OpFOrdGreaterThanEqual, Op::less_equal, true},
    {OpFOrdEqual, Op::equal}, {OpFOrdNotEqual, Op::equal, false, true}, {OpFUnordNotEqual, Op::equal, false, true},
    {OpConvertFToS, Op::to_int}, {OpConvertFToU, Op::to_uint}, {OpConvertSToF, Op::from_int}, {OpConvertUToF, Op::from_uint},
    {extended(GLSLstd450FAbs), Op::abs}, {extended(GLSLstd450Floor), Op::floor}, {extended(GLSLstd450RoundEven), Op::round},
    {extended(GLSLstd450FMin), Op::min}, {extended(GLSLstd450FMax), Op::max},
    {extended(GLSLstd450SMin), Op::int_min}, {extended(GLSLstd450SMax), Op::int_max}};
// clang-format on

[[noreturn]] void refuse_inexact(uint32_t code) {
  for (const auto& [known, name, instead] : kInexact) {
    if (known != code) continue;
    fail("devices round {} differently; use {}", name,
         instead.empty() ? fmt::format("exact_{}", name) : std::string(instead));
  }
  fail("this line calls a built-in function that custom passes do not have ({})",
       code >= extended(0) ? fmt::format("GLSL.std.450 number {}", code - extended(0))
                           : fmt::format("Op{}", spvOpcodeString(static_cast<spv::Op>(code))));
}

Id compute_scalar(Builder& builder, uint32_t code, Id a, Id b = kNoId, Id c = kNoId) {
  if (const auto* direct = std::ranges::find(kDirect, code, &Direct::code); direct != std::end(kDirect)) {
    const Id result = direct->swapped ? builder.apply(direct->op, b, a) : builder.apply(direct->op, a, b);
    return direct->negated ? builder.apply(Op::bit_not, result) : result;
  }
  const auto with = [&](uint32_t other, Id x, Id y = kNoId) { return compute_scalar(builder, other, x, y); };
  const Id zero = builder.literal(0);
  switch (code) {
    case OpSelect:
      return builder.select(a, b, c);
    case OpIsNan:
    case OpIsInf:
      return zero;
    case OpSNegate:
      return with(OpISub, zero, a);
    case OpSDiv: {
      const Id quotient = with(OpUDiv, with(extended(GLSLstd450SAbs), a), with(extended(GLSLstd450SAbs), b));
      return builder.select(with(OpSLessThan, with(OpBitwiseXor, a, b), zero), with(OpSNegate, quotient),
                            quotient);
    }
    case OpSMod:  // GLSL leaves negative operands open; glslang folds them as C does
    case OpUMod:
      return with(OpISub, a, with(OpIMul, with(code == OpSMod ? OpSDiv : OpUDiv, a, b), b));
    case extended(GLSLstd450SAbs):
      return builder.apply(Op::int_max, a, with(OpSNegate, a));
    case extended(GLSLstd450SSign):
      return builder.apply(Op::int_min, builder.apply(Op::int_max, a, builder.literal(~0U)),
                           builder.literal(1));
    case extended(GLSLstd450FSign):
      return builder.select(with(OpFOrdLessThan, a, zero), builder.number(-1),
                            builder.select(with(OpFOrdLessThan, zero, a), builder.number(1), zero));
    case extended(GLSLstd450Ceil):
      return with(OpFNegate, builder.apply(Op::floor, with(OpFNegate, a)));
    case extended(GLSLstd450Trunc):
      return builder.select(with(OpFOrdLessThan, a, zero), with(extended(GLSLstd450Ceil), a),
                            builder.apply(Op::floor, a));
    case extended(GLSLstd450Fract):
      return with(OpFSub, a, builder.apply(Op::floor, a));
    case extended(GLSLstd450Step):
      return builder.select(with(OpFOrdLessThan, b, a), zero, builder.number(1));
    case extended(GLSLstd450Radians):
      return with(OpFMul, a, builder.number(0.0174532925F));
    case extended(GLSLstd450Degrees):
      return with(OpFMul, a, builder.number(57.2957795F));
    case extended(GLSLstd450UMin):
      return builder.select(with(OpULessThan, a, b), a, b);
    case extended(GLSLstd450UMax):
      return builder.select(with(OpULessThan, a, b), b, a);
    case extended(GLSLstd450FClamp):
      return builder.apply(Op::min, builder.apply(Op::max, a, b), c);
    case extended(GLSLstd450SClamp):
      return builder.apply(Op::int_min, builder.apply(Op::int_max, a, b), c);
    case extended(GLSLstd450UClamp):
      return with(extended(GLSLstd450UMin), with(extended(GLSLstd450UMax), a, b), c);
    default:
      refuse_inexact(code);
  }
}

// Matrices lie column by column. Each sum runs from its first term to its last.
Scalars matrix_product(Builder& builder, const Scalars& left, const Scalars& right, size_t terms) {
  const size_t rows = left.size() / terms;
  Scalars product(rows * right.size() / terms);
  for (size_t i = 0; i < product.size(); ++i) {
    for (size_t term = 0; term < terms; ++term) {
      const Id part =
          builder.apply(Op::multiply, left[term * rows + i % rows], right[i / rows * terms + term]);
      product[i] = term == 0 ? part : builder.apply(Op::add, product[i], part);
    }
  }
  return product;
}

}  // namespace

Scalars compute(Builder& builder, spv::Op op, uint32_t function, const Type& result,
                const std::vector<Operand>& operands) {
  const uint32_t code = op == OpExtInst ? extended(function) : uint32_t{op};
  if (operands.empty()) refuse_inexact(code);
  const Operand& first = operands.front();
  if (op == OpMatrixTimesVector || op == OpMatrixTimesMatrix || op == OpVectorTimesMatrix) {
    return matrix_product(builder, first.scalars, operands[1].scalars, first.type->parts.size());
  }
  if (op == OpOuterProduct) return matrix_product(builder, first.scalars, operands[1].scalars, 1);
  Scalars scalars(result.size, first.scalars.front());
  if (op == OpAny || op == OpAll) {
    for (size_t i = 1; i < first.scalars.size(); ++i) {
      scalars[0] = builder.apply(op == OpAny ? Op::bit_or : Op::bit_and, scalars[0], first.scalars[i]);
    }
    return scalars;
  }
  for (size_t i = 0; i < scalars.size(); ++i) {
    // A scalar beside a vector counts for each component.
    const auto at = [&](size_t n) {
      return n < operands.size() ? operands[n].scalars[i % operands[n].scalars.size()] : kNoId;
    };
    if (op == OpTranspose) {
      const size_t rows = first.type->parts.size();
      scalars[i] = first.scalars[i % rows * result.parts.size() + i / rows];
    } else if (op == OpBitcast) {
      scalars[i] = result.is_float || first.type->is_float ? builder.apply(Op::normal_bits, at(0)) : at(0);
    } else {
      scalars[i] = compute_scalar(builder, code, at(0), at(1), at(2));
    }
  }
  return scalars;
}

Id clamped_index(Builder& builder, const Operand& index, size_t count) {
  return compute_scalar(builder, extended(index.type->is_signed ? GLSLstd450SClamp : GLSLstd450UClamp),
                        index.scalars.front(), builder.literal(0),
                        builder.literal(static_cast<uint32_t>(count - 1)));
}

}  // namespace isolume::custom
