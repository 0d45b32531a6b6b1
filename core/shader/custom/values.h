// The values and variables of a module while it is lowered: everything but control flow.
#pragma once

#include "core/shader/custom/arithmetic.h"

namespace isolume::custom {

// What a pointer points at, or where a part lies in a whole: the scalars from `first + offset`.
struct Place {
  const Type* type;
  size_t first;
  Id offset;                       // known only at run time, unless there is one choice
  std::vector<size_t> choices{0};  // what `offset` can be, rising
};

class ValueTable {
 public:
  // `cells` holds each scalar of each variable, here and below. It gains the global ones.
  ValueTable(const Module& module, Builder& builder, Scalars& cells);

  // Any statement but a branch, a phi or a call. Variables start as zero.
  void execute(const Statement& statement, Scalars& cells);

  const Type& type(uint32_t id) const;
  const Operand& value(uint32_t id) const;
  void define(uint32_t id, uint32_t type_id, Scalars scalars) {
    values_[id] = {&type(type_id), std::move(scalars)};
  }
  // Makes a function's parameter stand for an argument.
  void bind(uint32_t parameter, uint32_t argument);
  // An argument's scalars, whether it is passed by value or by pointer.
  Scalars argument(uint32_t id, const Scalars& cells);

 private:
  const Place& pointer(uint32_t id) const;
  Place part_of(Place whole, const Operand& index);
  Place part_of(const Operand& whole, std::span<const uint32_t> indices);
  Scalars read(const Place& place, const Scalars& cells);
  void write(const Place& place, const Scalars& scalars, Scalars& cells);
  Scalars result_of(const Statement& statement, const Scalars& cells);

  const Module& module_;
  Builder& builder_;
  std::map<uint32_t, Operand> values_;
  std::map<uint32_t, Place> pointers_;
};

}  // namespace isolume::custom
