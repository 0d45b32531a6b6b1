// SPIR-V's instructions on values, as operations on scalars.
#pragma once

#include "core/shader/custom/builder.h"
#include "core/shader/custom/module.h"

namespace isolume::custom {

using Scalars = std::vector<Id>;

struct Operand {
  const Type* type = nullptr;
  Scalars scalars;
};

// `function` is GLSL.std.450's number for an OpExtInst, else 0. Refuses an inexact instruction with what to
// call in its place.
Scalars compute(Builder& builder, spv::Op op, uint32_t function, const Type& result,
                const std::vector<Operand>& operands);

// `index`, of either sign, brought into an array of `count` elements.
Id clamped_index(Builder& builder, const Operand& index, size_t count);

}  // namespace isolume::custom
