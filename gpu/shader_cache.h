// Compiled shaders on disk, so that a new process does not start glslang.
#pragma once

#include <filesystem>
#include <string>

#include "core/shader/compiler.h"

namespace isolume::gpu {

// $ISOLUME_CACHE_DIR, else isolume under $XDG_CACHE_HOME or ~/.cache. Empty, for no cache, if the first is
// set to nothing or there is no home.
std::filesystem::path shader_cache_folder();

// What compile_shader() gives for `source` and gpu/shaders. An entry that is damaged, stale or another
// shader's is compiled again and replaced; a folder that cannot be written only makes this slower. The folder
// holds at most 2048 files, and any number of processes may share it.
Spirv cached_shader(const std::string& source, Math math, const std::filesystem::path& folder);

}  // namespace isolume::gpu
