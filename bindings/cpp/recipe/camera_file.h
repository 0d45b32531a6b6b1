// Camera files: the Camera settings by name, in TOML or, if the name ends with .json, in JSON.
#pragma once

#include <filesystem>

#include "core/graph/camera.h"

namespace isolume {

// `start` with the file's settings. Matrices are nested or flat. Each setting is checked, but the camera as a
// whole is not: more may follow.
Camera read_camera(const std::filesystem::path& path, Camera start = {});

}  // namespace isolume
