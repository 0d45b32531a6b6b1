// A pipeline as shaders and a manifest, for an engine that does not link the library. See docs/export.md.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "bindings/cpp/pipeline.h"

namespace isolume {

struct ExportOptions {
  std::vector<std::string> targets;  // of spirv, glsl, essl, hlsl and msl; none means all
  bool fuse = true;                  // a shader for each fused run of passes, or else for each pass
  // A larger image is bound in bands. The default is what every Vulkan and OpenGL ES device allows.
  int max_binding_mib = 128;
};

// Writes the passes for frames like this one, of which only the sizes, formats, tags, camera and index count.
// Returns the manifest's path. A folder whose manifest.json is not an export's is refused.
std::filesystem::path export_pipeline(const Pipeline& pipeline, const Frame& frame,
                                      const std::filesystem::path& folder, const ExportOptions& options = {});

}  // namespace isolume
