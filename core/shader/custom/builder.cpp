#include "core/shader/custom/builder.h"

#include <algorithm>

#include "core/fail.h"

namespace isolume::custom {
namespace {

constexpr size_t kMostNodes = 200000;
constexpr Magnitude kBounded{-60, 60};
constexpr Magnitude kSettled{-60, 32};

uint32_t evaluate(Op op, uint32_t a, uint32_t b) {
  switch (op) {
#define ISOLUME_UNARY(name, result) \
  case Op::name:                    \
    return scalar::op_##name(a);
#define ISOLUME_BINARY(name, result) \
  case Op::name:                     \
    return scalar::op_##name(a, b);
    CUSTOM_OPERATIONS(ISOLUME_UNARY, ISOLUME_BINARY, ISOLUME_UNARY, ISOLUME_BINARY)
#undef ISOLUME_UNARY
#undef ISOLUME_BINARY
    default:
      fail("operation {} is not arithmetic", static_cast<int>(op));
  }
}

Magnitude magnitude_of_bits(uint32_t bits) {
  if (bits << 1U == 0) return {127, -126};
  const int exponent = static_cast<int>(bits >> 23U & 0xffU) - 127;
  return {exponent, bits << 9U == 0 ? exponent : exponent + 1, false};
}

Magnitude either(const Magnitude& a, const Magnitude& b) {
  return {std::min(a.low, b.low), std::max(a.high, b.high), a.may_be_zero || b.may_be_zero};
}

// Terms cancel only if they are close, and then both are multiples of 2^-24 of the larger.
Magnitude sum_of(const Magnitude& a, const Magnitude& b) {
  return {std::min({std::max(a.low, b.low) - 24, b.may_be_zero ? a.low : 127, a.may_be_zero ? b.low : 127}),
          std::max(a.high, b.high) + 1};
}

bool is_bounded(const Magnitude& m) { return m.low >= kBounded.low && m.high <= kBounded.high; }

}  // namespace

Id Builder::number(float value) { return literal(scalar::normal_bits(scalar::bits_of(value))); }

std::optional<uint32_t> Builder::bits_of(Id id) const {
  if (id == kNoId || node(id).op != Op::literal) return std::nullopt;
  return node(id).number;
}

Magnitude Builder::magnitude_of(Op op, const Operands& operands, uint32_t number) const {
  const auto of = [&](size_t index) {
    return operands[index] == kNoId ? Magnitude{} : node(operands[index]).magnitude;
  };
  const Magnitude a = of(0), b = of(1);
  switch (op) {
    case Op::literal:
      return magnitude_of_bits(number);
    case Op::constant:
    case Op::color:
    case Op::load:
      return kSettled;
    case Op::negate:
    case Op::abs:
      return a;
    case Op::select:
      return either(b, of(2));
    case Op::min:
    case Op::max:
      return either(a, b);
    case Op::add:
    case Op::subtract:
      return sum_of(a, b);
    case Op::multiply:
      return {std::min(a.low + b.low, 127), std::max(a.high + b.high, -126)};
    case Op::bound:
      return {std::max(a.low, kBounded.low), std::min(a.high, kBounded.high)};
    case Op::floor:
    case Op::round:
      return {0, std::max(a.high, 0)};
    case Op::from_int:
    case Op::from_uint:
      return {0, 32};
    case Op::inverse:
      return {-std::clamp(a.high, -60, 100) - 1, 61};
    case Op::sqrt:
    case Op::cbrt:
      return {std::min(a.low, 0) / 2 - 2, std::max(a.high, 0) / 2 + 2};
    case Op::log2:
      return {-25, 8};
    case Op::sin_turns:
    case Op::cos_turns:
      return {std::min(a.low, -26), 1};
    default:
      return {};
  }
}

Id Builder::append(Op op, const Operands& operands, uint32_t number) {
  if (nodes_.size() >= kMostNodes) fail("the function is too large once its calls are inlined");
  nodes_.push_back({op, operands, number, magnitude_of(op, operands, number)});
  return static_cast<Id>(nodes_.size()) - 1;
}

Id Builder::make(Op op, const Operands& operands, uint32_t number) {
  const auto [entry, is_new] = known_.try_emplace({op, operands, number});
  if (is_new) entry->second = append(op, operands, number);
  return entry->second;
}

// Any two bounded operands have a normal sum and product. Both are bounded, so that x - x stays 0.
void Builder::keep_normal(Op op, Id& a, Id& b) {
  const auto bound = [&](Id id) { return is_bounded(node(id).magnitude) ? id : apply(Op::bound, id); };
  if (op == Op::pow) b = bound(b);
  if (op != Op::add && op != Op::subtract && op != Op::multiply) return;
  const Magnitude result = magnitude_of(op, {a, b, kNoId}, 0);
  if (result.low >= -126 && result.high <= 127) return;
  a = bound(a);
  b = bound(b);
}

bool Builder::are_opposite(Id a, Id b) const {
  const auto negates = [&](Id x, Id y) { return node(x).op == Op::bit_not && node(x).operands[0] == y; };
  return negates(a, b) || negates(b, a);
}

// The identities that lowering leans on, so that masks and array offsets cost nothing where they are plain.
Id Builder::simplified(Op op, Id a, Id b) {
  if (op == Op::bit_not && node(a).op == Op::bit_not) return node(a).operands[0];
  for (const auto& [value, other] : {std::pair(a, b), std::pair(b, a)}) {
    const auto bits = bits_of(other);
    if (op == Op::bit_and && (bits == 0U || bits == ~0U)) return bits == 0U ? other : value;
    if (op == Op::bit_or && (bits == 0U || bits == ~0U)) return bits == 0U ? value : other;
    if ((op == Op::int_add && bits == 0U) || (op == Op::int_multiply && bits == 1U)) return value;
  }
  if (op != Op::bit_or) return kNoId;
  if (are_opposite(a, b)) return truth(true);
  const Node &left = node(a), &right = node(b);
  const bool rejoins = left.op == Op::bit_and && right.op == Op::bit_and &&
                       left.operands[0] == right.operands[0] &&
                       are_opposite(left.operands[1], right.operands[1]);
  return rejoins ? left.operands[0] : kNoId;
}

Id Builder::apply(Op op, Id a, Id b) {
  keep_normal(op, a, b);
  const auto left = bits_of(a), right = b == kNoId ? std::optional(0U) : bits_of(b);
  if (left && right) return literal(evaluate(op, *left, *right));
  const Id same = simplified(op, a, b);
  if (same != kNoId) return same;
  if (op == Op::add && node(a).op != Op::multiply && node(b).op == Op::multiply) std::swap(a, b);
  const Op inner = node(a).op;
  if ((op != Op::add || inner != Op::multiply) && (op != Op::min || inner != Op::max))
    return make(op, {a, b, kNoId});
  const Id pair =
      make(op == Op::add ? Op::multiply_add : Op::clamp, {node(a).operands[0], node(a).operands[1], b});
  nodes_[static_cast<size_t>(pair)].magnitude = magnitude_of(op, {a, b, kNoId}, 0);
  return pair;
}

Id Builder::select(Id condition, Id if_true, Id if_false) {
  if (if_true == if_false) return if_true;
  if (const auto bits = bits_of(condition)) return *bits != 0 ? if_true : if_false;
  if (node(condition).op == Op::bit_not) return select(node(condition).operands[0], if_false, if_true);
  return make(Op::select, {condition, if_true, if_false});
}

Id Builder::lookup(const std::vector<Id>& entries, Id index) {
  std::vector<uint32_t> words;
  Magnitude magnitude = node(entries.front()).magnitude;
  for (const Id entry : entries) {
    words.push_back(node(entry).number);
    magnitude = either(magnitude, node(entry).magnitude);
  }
  const auto start = static_cast<size_t>(
      std::search(table_.begin(), table_.end(), words.begin(), words.end()) - table_.begin());
  if (start == table_.size()) table_.insert(table_.end(), words.begin(), words.end());
  const Id id = append(Op::lookup, {index, kNoId, kNoId}, static_cast<uint32_t>(start));
  nodes_.back().magnitude = magnitude;
  return id;
}

void Builder::end_loop(Id loop, const std::map<Id, Id>& next) {
  for (const auto& [variable, value] : next) {
    const Id copy = append(Op::copy, {value, kNoId, kNoId});
    nodes_.back().variable = variable;
    nodes_[static_cast<size_t>(variable)].needs = {copy, loop};
  }
  const Id repeat = append(Op::repeat, {kNoId, kNoId, kNoId});
  nodes_[static_cast<size_t>(loop)].needs = {repeat};
  std::erase_if(known_, [&](const auto& entry) { return entry.second > loop && !bits_of(entry.second); });
}

}  // namespace isolume::custom
