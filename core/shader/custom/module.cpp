#include "core/shader/custom/module.h"

#include <algorithm>
#include <set>

namespace isolume::custom {
namespace {

using namespace spv;

// Merge and continue blocks first, so that they end up after all that leads to them.
std::vector<uint32_t> successors_of(const Block& block) {
  std::vector<uint32_t> labels;
  for (const auto& [op, operands, line] : block.statements) {
    if (op == OpSelectionMerge || op == OpLoopMerge || op == OpBranch) labels.push_back(operands[0]);
    if (op == OpLoopMerge) labels.push_back(operands[1]);
    if (op == OpBranchConditional) labels.insert(labels.end(), {operands[2], operands[1]});
    for (size_t i = 1; op == OpSwitch && i < operands.size(); i += 2) labels.push_back(operands[i]);
  }
  return labels;
}

// Reverse postorder.
void sort_blocks(std::vector<Block>& blocks) {
  std::map<uint32_t, Block*> unvisited;
  for (Block& block : blocks) unvisited[block.label] = &block;
  std::vector<Block> sorted;
  const auto visit = [&](const auto& self, uint32_t label) -> void {
    const auto found = unvisited.extract(label);
    if (!found) return;
    for (const uint32_t next : successors_of(*found.mapped())) self(self, next);
    sorted.push_back(*found.mapped());
  };
  visit(visit, blocks.front().label);
  blocks.assign(sorted.rbegin(), sorted.rend());
}

void add_type(std::map<uint32_t, Type>& types, const Instruction& instruction,
              const std::map<uint32_t, uint32_t>& lengths) {
  const auto& [op, offset, operands] = instruction;
  Type type{op, op == OpTypeVoid ? 0U : 1U};
  if (op == OpTypeInt || op == OpTypeFloat) {
    if (operands[1] != 32) return;
    type.is_float = op == OpTypeFloat;
    type.is_signed = op == OpTypeInt && operands[2] != 0;
  } else if (op == OpTypeVector || op == OpTypeMatrix) {
    type.parts.assign(operands[2], operands[1]);
  } else if (op == OpTypeArray) {
    if (!lengths.contains(operands[2])) return;
    type.parts.assign(std::min<size_t>(lengths.at(operands[2]), kMostCells + 1), operands[1]);
  } else if (op == OpTypeStruct) {
    type.parts.assign(operands.begin() + 1, operands.end());
  } else if (op == OpTypePointer) {
    type.parts = {operands[2]};
  } else if (op != OpTypeVoid && op != OpTypeBool) {
    return;
  }
  if (!type.parts.empty()) type.size = 0;
  for (const uint32_t part : type.parts) {
    const auto found = types.find(part);
    if (found == types.end()) return;
    type.size += found->second.size;
    type.is_signed = found->second.is_signed;
    type.is_float = found->second.is_float;
  }
  if (type.size > kMostCells) fail("an array or struct holds more than {} numbers", kMostCells);
  types[operands[0]] = std::move(type);
}

}  // namespace

Module::Module(const Spirv& words) {
  std::map<uint32_t, std::string> names;
  std::map<uint32_t, uint32_t> lengths;
  Function* function = nullptr;
  int line = 0;
  for (const Instruction& instruction : instructions_of(words)) {
    const auto& [op, offset, operands] = instruction;
    if (op == OpLine) {
      line = static_cast<int>(operands[1]);
    } else if (op == OpEntryPoint) {
      entry = operands[1];
    } else if (op == OpName) {
      const std::string_view mangled = reinterpret_cast<const char*>(&operands[1]);
      names[operands[0]] = mangled.substr(0, mangled.find('('));
    } else if (op >= OpTypeVoid && op <= OpTypeFunction) {
      add_type(types, instruction, lengths);
    } else if (op == OpFunction) {
      function = &functions[operands[1]];
      function->name = names[operands[1]];
    } else if (!function) {
      if (op == OpConstant) lengths[operands[1]] = operands[2];
      if (op == OpUndef || op == OpVariable || (op >= OpConstantTrue && op <= OpConstantNull)) {
        globals.push_back({op, operands, 0});
      }
    } else if (op == OpFunctionParameter) {
      function->parameters.push_back(operands[1]);
    } else if (op == OpLabel) {
      function->blocks.push_back({operands[0]});
    } else if (op == OpFunctionEnd) {
      sort_blocks(function->blocks);
      function = nullptr;
    } else if (op != OpNoLine) {
      function->blocks.back().statements.push_back({op, operands, line});
      if (op == OpLoopMerge) function->blocks.back().loop_merge = operands[0];
    }
  }
}

}  // namespace isolume::custom
