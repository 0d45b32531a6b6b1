// The CPU reference as a backend.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/graph/backend.h"

namespace isolume::reference {

// The code paths that this CPU can run, from "baseline" up to the fastest.
std::vector<std::string> code_paths();

// The one named by the environment variable ISOLUME_CPU, else the fastest.
std::string default_code_path();

std::shared_ptr<Backend> make_cpu_backend(std::string_view code_path);

}  // namespace isolume::reference
