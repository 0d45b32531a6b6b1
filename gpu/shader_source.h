// A dispatch as one compute shader, with what has to be bound to it.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "core/graph/plan.h"
#include "core/shader/compiler.h"

namespace isolume {
const ShaderFiles& shader_files();  // gpu/shaders
}

namespace isolume::gpu {

// A storage buffer binding: part of an image's buffer, or a table.
struct ShaderResource {
  ImageId image = kNoImage;
  std::shared_ptr<const Table> table;
  size_t offset = 0;
  size_t bytes = 0;
  bool written = false;
};

struct DispatchShader {
  // Only #define and #include lines; see gpu/shaders/common/dispatch.glsl. Sizes and numeric settings are in
  // `constants`, not here, so that changing them compiles nothing.
  std::string source;
  std::vector<std::byte> constants;       // the uniform block at binding 0
  std::vector<ShaderResource> resources;  // from binding 1
  std::array<int, 2> groups{};
};

// An image over `binding_bytes` is bound in bands of rows. One that needs too many is a DeviceError.
DispatchShader dispatch_shader(const Graph& graph, const Dispatch& dispatch, Math math, size_t binding_bytes);

}  // namespace isolume::gpu
