#include "gpu/cross/rewrite.h"

#include <algorithm>

#include "gpu/cross/types.h"

namespace isolume::gpu {
namespace {

Spirv header_of(const Spirv& module, const std::vector<Instruction>& instructions) {
  return {module.begin(), module.begin() + static_cast<ptrdiff_t>(instructions.front().offset)};
}

uint32_t new_id(Spirv& module) {
  constexpr size_t kIdBoundWord = 3;
  return module[kIdBoundWord]++;
}

struct Padding {
  uint32_t scalar_type, first_member, first_offset;
  uint32_t count() const { return (16 - first_offset % 16) % 16 / 4; }
};

// For the structs inside `type`. One that ends in another struct is filled by that one's padding.
void find_padding(const ModuleTypes& types, uint32_t type, std::map<uint32_t, Padding>& found) {
  const auto& [op, offset, operands] = types.declarations.at(type);
  if (op == spv::OpTypeArray) find_padding(types, operands[1], found);
  if (op != spv::OpTypeStruct) return;
  for (const uint32_t member : operands.subspan(1)) find_padding(types, member, found);
  const auto members = static_cast<uint32_t>(operands.size() - 1);
  const uint32_t start = types.offsets.at({type, members - 1});
  const Instruction& last = types.declarations.at(operands.back());
  if (last.op == spv::OpTypeVector) found[type] = {last.operands[1], members, start + 4 * last.operands[2]};
  if (last.op == spv::OpTypeFloat || last.op == spv::OpTypeInt)
    found[type] = {operands.back(), members, start + 4};
}

}  // namespace

Spirv with_scalars_spread(const Spirv& module) {
  const std::vector<Instruction> instructions = instructions_of(module);
  const ModuleTypes types(instructions);
  Spirv result = header_of(module, instructions);
  for (const auto& [op, offset, operands] : instructions) {
    if (op != spv::OpVectorTimesScalar) {
      append_instruction(result, op, {operands.begin(), operands.end()});
      continue;
    }
    const uint32_t type = operands[0], spread = new_id(result);
    std::vector<uint32_t> construction{type, spread};
    construction.resize(2 + types.declarations.at(type).operands[2], operands[3]);
    append_instruction(result, spv::OpCompositeConstruct, construction);
    append_instruction(result, spv::OpFMul, {type, operands[1], operands[2], spread});
  }
  return result;
}

Spirv with_structs_padded(const Spirv& module) {
  const std::vector<Instruction> instructions = instructions_of(module);
  const ModuleTypes types(instructions);
  std::map<uint32_t, Padding> paddings;
  if (types.uniform_block != 0) find_padding(types, types.uniform_block, paddings);
  Spirv result = header_of(module, instructions);
  for (const auto& [op, offset, operands] : instructions) {
    std::vector<uint32_t> words(operands.begin(), operands.end());
    const bool first_offset =
        op == spv::OpMemberDecorate && words[1] == 0 && words[2] == spv::DecorationOffset;
    if ((first_offset || op == spv::OpTypeStruct) && paddings.contains(words[0])) {
      const Padding& padding = paddings.at(words[0]);
      if (op == spv::OpTypeStruct) words.resize(words.size() + padding.count(), padding.scalar_type);
      for (uint32_t i = 0; first_offset && i < padding.count(); ++i) {
        append_instruction(
            result, op,
            {words[0], padding.first_member + i, spv::DecorationOffset, padding.first_offset + 4 * i});
      }
    }
    append_instruction(result, op, words);
  }
  return result;
}

Spirv with_struct_results_as_parameters(const Spirv& module) {
  const std::vector<Instruction> instructions = instructions_of(module);
  const ModuleTypes types(instructions);
  const auto is_struct = [&](uint32_t type) { return types.declarations.at(type).op == spv::OpTypeStruct; };
  const uint32_t void_type = std::ranges::find(instructions, spv::OpTypeVoid, &Instruction::op)->operands[0];
  Spirv result = header_of(module, instructions);
  std::map<uint32_t, uint32_t> pointer_to;
  uint32_t returned_type = 0, out_parameter = 0;  // of the function being copied
  size_t variables_at = 0;                        // the start of its first block
  for (const auto& [op, offset, operands] : instructions) {
    std::vector<uint32_t> words(operands.begin(), operands.end());
    if (op == spv::OpTypeFunction && is_struct(words[1])) {
      const uint32_t pointer = pointer_to[words[1]] = new_id(result);
      append_instruction(result, spv::OpTypePointer, {pointer, spv::StorageClassFunction, words[1]});
      words[1] = void_type;
      words.push_back(pointer);
    } else if (op == spv::OpFunction) {
      returned_type = words[0];
      out_parameter = is_struct(returned_type) ? new_id(result) : 0;
      variables_at = 0;
      if (out_parameter != 0) words[0] = void_type;
    } else if (op == spv::OpLabel && variables_at == 0) {
      if (out_parameter != 0)
        append_instruction(result, spv::OpFunctionParameter, {pointer_to.at(returned_type), out_parameter});
      variables_at = result.size() + 1 + words.size();
    } else if (op == spv::OpReturnValue && out_parameter != 0) {
      append_instruction(result, spv::OpStore, {out_parameter, words[0]});
      append_instruction(result, spv::OpReturn, {});
      continue;
    } else if (op == spv::OpFunctionCall && is_struct(words[0])) {
      const uint32_t variable = new_id(result);
      Spirv declaration;
      append_instruction(declaration, spv::OpVariable,
                         {pointer_to.at(words[0]), variable, spv::StorageClassFunction});
      result.insert(result.begin() + static_cast<ptrdiff_t>(variables_at), declaration.begin(),
                    declaration.end());
      words[0] = void_type;
      words[1] = new_id(result);
      words.push_back(variable);
      append_instruction(result, op, words);
      append_instruction(result, spv::OpLoad, {operands[0], operands[1], variable});
      continue;
    }
    append_instruction(result, op, words);
  }
  return result;
}

}  // namespace isolume::gpu
