// Makes a program's operations one at a time, each a value that is named by its index. Constants are folded
// and repeated operations are shared.
//
// The builder knows between which powers of two each float lies. Where a sum or product could be denormal or
// infinite it bounds the operands first (Op::bound), so most arithmetic costs nothing extra and none depends
// on the device. The sign of zero is left open: only a bit cast could show it, and that makes it +0.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <vector>

#include "core/shader/custom/operation.h"

namespace isolume::custom {

using Id = int;
inline constexpr Id kNoId = -1;

// A float that is not zero has a magnitude from 2^low to 2^high.
struct Magnitude {
  int low = -126, high = 128;
  bool may_be_zero = true;
};

struct Node {
  Op op;
  std::array<Id, 3> operands;
  uint32_t number;
  Magnitude magnitude;
  Id variable = kNoId;    // the one that a copy writes, if it does not make a new one
  std::vector<Id> needs;  // what must run if this does, other than its operands
};

class Builder {
 public:
  Id literal(uint32_t bits) { return make(Op::literal, {kNoId, kNoId, kNoId}, bits); }
  Id number(float value);
  Id truth(bool value) { return literal(value ? ~0U : 0U); }
  std::optional<uint32_t> bits_of(Id id) const;  // if it is a literal

  // An operation of core/math/custom.h.
  Id apply(Op op, Id a, Id b = kNoId);
  Id select(Id condition, Id if_true, Id if_false);
  // Something that the pass is given: a constant, its colour, its place or a pixel of an image.
  Id input(Op op, uint32_t number = 0, Id x = kNoId, Id y = kNoId) { return make(op, {x, y, kNoId}, number); }
  // entries[index], where each entry is a literal and `index` is in range.
  Id lookup(const std::vector<Id>& entries, Id index);
  void effect(Op op, Id value, uint32_t number = 0) { append(op, {value, kNoId, kNoId}, number); }

  // A loop's variables are made before it. No value made inside it may be used after it.
  Id variable(Id initial) { return append(Op::copy, {initial, kNoId, kNoId}); }
  Id begin_loop(Id condition) { return append(Op::loop, {condition, kNoId, kNoId}); }
  // `next` gives variables their values for the next round.
  void end_loop(Id loop, const std::map<Id, Id>& next);

  const std::vector<Node>& nodes() const { return nodes_; }
  const Node& node(Id id) const { return nodes_[static_cast<size_t>(id)]; }
  const std::vector<uint32_t>& table() const { return table_; }

 private:
  using Operands = std::array<Id, 3>;
  Id append(Op op, const Operands& operands, uint32_t number = 0);
  Id make(Op op, const Operands& operands, uint32_t number = 0);
  Magnitude magnitude_of(Op op, const Operands& operands, uint32_t number) const;
  void keep_normal(Op op, Id& a, Id& b);
  Id simplified(Op op, Id a, Id b);
  bool are_opposite(Id a, Id b) const;

  std::vector<Node> nodes_;
  std::map<std::tuple<Op, Operands, uint32_t>, Id> known_;
  std::vector<uint32_t> table_;
};

}  // namespace isolume::custom
