#include "core/shader/custom/program.h"

#include "core/shader/custom/lowering.h"
#include "core/shader/custom/schedule.h"
#include "core/shader/custom/source.h"

namespace isolume::custom {

Program compile_program(std::string_view owner, std::string_view source, const ParameterSizes& parameters) {
  try {
    Compiled compiled = compile_function(source, parameters);
    Builder builder;
    lower(Module(compiled.spirv), compiled.images.size(), builder);
    Program program = schedule(builder);
    program.images = std::move(compiled.images);
    program.per_channel = compiled.per_channel;
    return program;
  } catch (const Error& error) {
    fail("{}: {}", owner, error.what());
  }
}

std::string_view op_name(Op op) {
  switch (op) {
#define ISOLUME_NAME(name, result) \
  case Op::name:                   \
    return #name;
    CUSTOM_OPERATIONS(ISOLUME_NAME, ISOLUME_NAME, ISOLUME_NAME, ISOLUME_NAME)
#undef ISOLUME_NAME
    case Op::select:
      return "select";
    case Op::multiply_add:
      return "multiply_add";
    case Op::clamp:
      return "clamp";
    default:
      return "";
  }
}

}  // namespace isolume::custom
