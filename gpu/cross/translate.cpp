#include "gpu/cross/translate.h"

#include <spirv_cross_c.h>

#include <memory>

#include "gpu/cross/rewrite.h"
#include "gpu/cross/types.h"

namespace isolume::gpu {
namespace {

// Every name gets a trailing underscore. SPIRV-Cross knows only some of the words that each language and
// driver reserves: `select`, for one, is a function of both Metal and HLSL 2021.
void avoid_reserved_words(spvc_compiler compiler, const Spirv& module) {
  const auto renamed = [](std::span<const uint32_t> words) {
    const std::string_view name = literal_string(words);
    if (name.empty() || name == "main" || name.starts_with("gl_")) return std::string(name);
    return std::string(name.substr(0, name.find('('))) + "_";
  };
  for (const auto& [op, offset, operands] : instructions_of(module)) {
    if (op == spv::OpName)
      spvc_compiler_set_name(compiler, operands[0], renamed(operands.subspan(1)).c_str());
    if (op == spv::OpMemberName)
      spvc_compiler_set_member_name(compiler, operands[0], operands[1], renamed(operands.subspan(2)).c_str());
  }
}

struct Dialect {
  spvc_backend backend;
  std::vector<std::pair<spvc_compiler_option, unsigned>> options;
};

Dialect dialect_of(Language language) {
  switch (language) {
    case Language::glsl:
      return {SPVC_BACKEND_GLSL, {{SPVC_COMPILER_OPTION_GLSL_VERSION, 430}}};
    case Language::essl:
      return {SPVC_BACKEND_GLSL,
              {{SPVC_COMPILER_OPTION_GLSL_VERSION, 320}, {SPVC_COMPILER_OPTION_GLSL_ES, 1}}};
    case Language::hlsl:
      return {SPVC_BACKEND_HLSL, {{SPVC_COMPILER_OPTION_HLSL_SHADER_MODEL, 50}}};
    default:
      return {SPVC_BACKEND_MSL,
              {{SPVC_COMPILER_OPTION_MSL_VERSION, SPVC_MAKE_MSL_VERSION(2, 0, 0)},
               {SPVC_COMPILER_OPTION_MSL_ENABLE_DECORATION_BINDING, 1}}};
  }
}

}  // namespace

std::string translate(Spirv module, Language language) {
  module =
      language == Language::msl ? with_scalars_spread(module) : with_struct_results_as_parameters(module);
  if (language == Language::hlsl) module = with_structs_padded(module);
  spvc_context context = nullptr;
  if (spvc_context_create(&context) != SPVC_SUCCESS) throw std::bad_alloc();
  const std::unique_ptr<spvc_context_s, void (*)(spvc_context)> owner(context, spvc_context_destroy);
  const auto check = [&](spvc_result result) {
    if (result != SPVC_SUCCESS)
      fail("the shader cannot be translated: {}", spvc_context_get_last_error_string(context));
  };

  const Dialect dialect = dialect_of(language);
  spvc_parsed_ir parsed = nullptr;
  check(spvc_context_parse_spirv(context, module.data(), module.size(), &parsed));
  spvc_compiler compiler = nullptr;
  check(spvc_context_create_compiler(context, dialect.backend, parsed, SPVC_CAPTURE_MODE_TAKE_OWNERSHIP,
                                     &compiler));
  spvc_compiler_options options = nullptr;
  check(spvc_compiler_create_compiler_options(compiler, &options));
  for (const auto& [option, value] : dialect.options)
    check(spvc_compiler_options_set_uint(options, option, value));
  check(spvc_compiler_install_compiler_options(compiler, options));
  avoid_reserved_words(compiler, module);
  const char* text = nullptr;
  check(spvc_compiler_compile(compiler, &text));
  return text;
}

}  // namespace isolume::gpu
