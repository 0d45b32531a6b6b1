#include "core/shader/compiler.h"

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include <mutex>

#include "core/fail.h"
#include "core/shader/exactness.h"

namespace isolume {
namespace {

class EmbeddedIncluder : public glslang::TShader::Includer {
 public:
  explicit EmbeddedIncluder(const ShaderFiles& files) : files_(files) {}

  IncludeResult* includeLocal(const char* name, const char* /*includer*/, size_t /*depth*/) override {
    for (const ShaderFiles* files : {&files_, &math_files()}) {
      if (const auto file = files->find(name); file != files->end()) {
        return new IncludeResult(name, file->second.data(), file->second.size(), nullptr);
      }
    }
    return nullptr;
  }

  void releaseInclude(IncludeResult* result) override { delete result; }

 private:
  const ShaderFiles& files_;
};

std::string_view first_line(std::string_view log) { return log.substr(0, log.find('\n')); }

}  // namespace

Spirv compile_glsl(const std::string& source, const ShaderFiles& files, LineNumbers lines) {
  static std::once_flag initialised;
  std::call_once(initialised, glslang::InitializeProcess);

  glslang::TShader shader(EShLangCompute);
  const char* text = source.c_str();
  shader.setStrings(&text, 1);
  shader.setEnvInput(glslang::EShSourceGlsl, EShLangCompute, glslang::EShClientVulkan, 100);
  shader.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_0);
  shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_0);
  const auto messages = static_cast<EShMessages>(EShMsgSpvRules | EShMsgVulkanRules | EShMsgSuppressWarnings);
  EmbeddedIncluder includer(files);
  if (!shader.parse(GetDefaultResources(), 450, false, messages, includer)) {
    fail("the shader does not compile: {}", first_line(shader.getInfoLog()));
  }
  glslang::TProgram program;
  program.addShader(&shader);
  if (!program.link(messages)) fail("the shader does not link: {}", first_line(program.getInfoLog()));

  // No optimiser: older ones drop NoContraction, and every driver inlines and folds for itself.
  glslang::SpvOptions options;
  options.disableOptimizer = true;
  options.generateDebugInfo = lines == LineNumbers::keep;
  Spirv module;
  glslang::GlslangToSpv(*program.getIntermediate(EShLangCompute), module, &options);
  return module;
}

Spirv compile_shader(const std::string& source, const ShaderFiles& files, Math math) {
  Spirv module = compile_glsl(source, files);
  if (math == Math::exact) {
    forbid_contraction(module);
    check_exact(module);
  }
  return module;
}

}  // namespace isolume
