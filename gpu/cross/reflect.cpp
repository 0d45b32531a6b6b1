#include "gpu/cross/reflect.h"

#include "gpu/cross/types.h"

namespace isolume::gpu {
namespace {

void add_fields(const ModuleTypes& types, uint32_t type, ConstantField field,
                std::vector<ConstantField>& fields) {
  const auto& [op, offset, operands] = types.declarations.at(type);
  if (op == spv::OpTypeStruct) {
    for (uint32_t i = 0; i + 1 < operands.size(); ++i) {
      const std::string name =
          fmt::format("{}{}{}", field.name, field.name.empty() ? "" : ".", types.names.at({type, i}));
      add_fields(types, operands[i + 1], {.name = name, .offset = field.offset + types.offsets.at({type, i})},
                 fields);
    }
  } else if (op == spv::OpTypeArray) {
    for (size_t i = 0; i < types.constants.at(operands[2]); ++i) {
      add_fields(
          types, operands[1],
          {.name = fmt::format("{}[{}]", field.name, i), .offset = field.offset + i * types.strides.at(type)},
          fields);
    }
  } else if (op == spv::OpTypeVector) {
    field.count = operands[2];
    add_fields(types, operands[1], std::move(field), fields);
  } else if (op == spv::OpTypeFloat || op == spv::OpTypeInt) {
    field.type = op == spv::OpTypeFloat ? "float" : operands[2] != 0 ? "int" : "uint";
    fields.push_back(std::move(field));
  } else {
    fail("the shader's constant {} is not made of scalars and vectors", field.name);
  }
}

}  // namespace

ShaderInterface reflect(const Spirv& module) {
  const std::vector<Instruction> instructions = instructions_of(module);
  ShaderInterface found;
  for (const auto& [op, offset, operands] : instructions) {
    if (op == spv::OpExecutionMode && operands[1] == spv::ExecutionModeLocalSize)
      found.group_size = {operands[2], operands[3], operands[4]};
  }
  const ModuleTypes types(instructions);
  if (types.uniform_block != 0) add_fields(types, types.uniform_block, {}, found.constants);
  return found;
}

}  // namespace isolume::gpu
