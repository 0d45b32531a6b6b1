#include "core/shader/custom/values.h"

#include <algorithm>

namespace isolume::custom {
namespace {

using namespace spv;

template <class Known>
const auto& find_known(const Known& known, uint32_t id) {
  const auto found = known.find(id);
  if (found == known.end()) {
    fail(
        "a custom pass has only its own variables, of float, int, uint and bool: no gl_ variables, inputs or "
        "doubles");
  }
  return found->second;
}

}  // namespace

// What cannot be used is left out, and so refused at the line that uses it.
ValueTable::ValueTable(const Module& module, Builder& builder, Scalars& cells)
    : module_(module), builder_(builder) {
  for (const Statement& global : module.globals) {
    const bool is_foreign = global.op == OpVariable && global.operands[2] != StorageClassPrivate;
    if (!is_foreign && module.types.contains(global.operands[0])) execute(global, cells);
  }
}

const Type& ValueTable::type(uint32_t id) const { return find_known(module_.types, id); }
const Operand& ValueTable::value(uint32_t id) const { return find_known(values_, id); }
const Place& ValueTable::pointer(uint32_t id) const { return find_known(pointers_, id); }

void ValueTable::bind(uint32_t parameter, uint32_t argument) {
  if (pointers_.contains(argument)) {
    pointers_.insert_or_assign(parameter, pointer(argument));
  } else {
    values_[parameter] = value(argument);
  }
}

Scalars ValueTable::argument(uint32_t id, const Scalars& cells) {
  return pointers_.contains(id) ? read(pointer(id), cells) : value(id).scalars;
}

Place ValueTable::part_of(Place whole, const Operand& index) {
  const std::vector<uint32_t>& parts = whole.type->parts;
  const Id position = clamped_index(builder_, index, parts.size());
  if (const auto known = builder_.bits_of(position)) {
    for (size_t i = 0; i < *known; ++i) whole.first += type(parts[i]).size;
    whole.type = &type(parts[*known]);
    return whole;
  }
  const Type& part = type(parts.front());
  const Id step =
      builder_.apply(Op::int_multiply, position, builder_.literal(static_cast<uint32_t>(part.size)));
  Place place{&part, whole.first, builder_.apply(Op::int_add, whole.offset, step), {}};
  for (const size_t choice : whole.choices) {
    for (size_t i = 0; i < parts.size(); ++i) place.choices.push_back(choice + i * part.size);
  }
  return place;
}

Place ValueTable::part_of(const Operand& whole, std::span<const uint32_t> indices) {
  static const Type index_type{OpTypeInt};
  Place place{whole.type, 0, builder_.literal(0)};
  for (const uint32_t index : indices) place = part_of(place, {&index_type, {builder_.literal(index)}});
  return place;
}

// An array of constants is a table. Any other is searched element by element.
Scalars ValueTable::read(const Place& place, const Scalars& cells) {
  const auto first = cells.begin() + static_cast<ptrdiff_t>(place.first);
  const Scalars reach(first, first + static_cast<ptrdiff_t>(place.choices.back() + place.type->size));
  const bool is_table = place.choices.size() > 2 &&
                        std::ranges::all_of(reach, [&](Id id) { return builder_.bits_of(id).has_value(); });
  Scalars scalars(first, first + static_cast<ptrdiff_t>(place.type->size));
  for (size_t i = 0; i < scalars.size(); ++i) {
    if (is_table) {
      scalars[i] = builder_.lookup(
          reach, builder_.apply(Op::int_add, place.offset, builder_.literal(static_cast<uint32_t>(i))));
      continue;
    }
    for (const size_t choice : std::span(place.choices).subspan(1)) {
      const Id chosen =
          builder_.apply(Op::int_equal, place.offset, builder_.literal(static_cast<uint32_t>(choice)));
      scalars[i] = builder_.select(chosen, reach[choice + i], scalars[i]);
    }
  }
  return scalars;
}

void ValueTable::write(const Place& place, const Scalars& scalars, Scalars& cells) {
  for (const size_t choice : place.choices) {
    const Id chosen =
        builder_.apply(Op::int_equal, place.offset, builder_.literal(static_cast<uint32_t>(choice)));
    for (size_t i = 0; i < scalars.size(); ++i) {
      Id& cell = cells[place.first + choice + i];
      cell = builder_.select(chosen, scalars[i], cell);
    }
  }
}

void ValueTable::execute(const Statement& statement, Scalars& cells) {
  const auto& [op, operands, line] = statement;
  if (op == OpStore) {
    write(pointer(operands[0]), value(operands[1]).scalars, cells);
  } else if (op == OpVariable) {
    if (!module_.types.contains(operands[0])) return;
    const Place place{&type(type(operands[0]).parts.front()), cells.size(), builder_.literal(0)};
    cells.resize(cells.size() + place.type->size, builder_.literal(0));
    if (cells.size() > kMostCells) fail("the function's variables hold more than {} numbers", kMostCells);
    if (operands.size() > 3) write(place, value(operands[3]).scalars, cells);
    pointers_.insert_or_assign(operands[1], place);
  } else if (op == OpAccessChain) {
    Place place = pointer(operands[2]);
    for (const uint32_t index : operands.subspan(3)) place = part_of(place, value(index));
    pointers_.insert_or_assign(operands[1], place);
  } else if (operands.size() < 2 || op == OpControlBarrier || op == OpMemoryBarrier) {
    fail("a custom pass works on one pixel, and has no barriers");
  } else {
    define(operands[1], operands[0], result_of(statement, cells));
  }
}

Scalars ValueTable::result_of(const Statement& statement, const Scalars& cells) {
  const Type& result = type(statement.operands[0]);
  const std::span<const uint32_t> operands = statement.operands.subspan(2);
  const auto joined = [&](std::span<const uint32_t> ids) {
    Scalars all;
    for (const uint32_t id : ids) all.insert(all.end(), value(id).scalars.begin(), value(id).scalars.end());
    return all;
  };
  Scalars scalars(result.size, builder_.literal(0));
  switch (statement.op) {
    case OpUndef:
    case OpConstantNull:
    case OpConstantFalse:
      return scalars;
    case OpConstantTrue:
      return {builder_.truth(true)};
    case OpConstant:
      return {result.is_float ? builder_.number(scalar::real_from_bits(operands[0]))
                              : builder_.literal(operands[0])};
    case OpConstantComposite:
    case OpCompositeConstruct:
    case OpCopyObject:
      return joined(operands);
    case OpLoad:
      return read(pointer(operands[0]), cells);
    case OpCompositeExtract:
      return read(part_of(value(operands[0]), operands.subspan(1)), value(operands[0]).scalars);
    case OpVectorExtractDynamic:
      return read(part_of(part_of(value(operands[0]), {}), value(operands[1])), value(operands[0]).scalars);
    case OpCompositeInsert:
      scalars = value(operands[1]).scalars;
      write(part_of(value(operands[1]), operands.subspan(2)), value(operands[0]).scalars, scalars);
      return scalars;
    case OpVectorShuffle: {
      const Scalars both = joined(operands.first(2));
      for (size_t i = 0; i < scalars.size(); ++i) scalars[i] = both.at(operands[2 + i]);
      return scalars;
    }
    default: {
      const bool is_extended = statement.op == OpExtInst;
      std::vector<Operand> arguments;
      for (const uint32_t id : operands.subspan(is_extended ? 2 : 0)) {
        // Only functions that are refused anyway, such as modf, take a pointer.
        if (!pointers_.contains(id)) arguments.push_back(value(id));
      }
      return compute(builder_, statement.op, is_extended ? operands[1] : 0, result, arguments);
    }
  }
}

}  // namespace isolume::custom
