// Each command adds itself to the program, with a callback that does its work. A callback raises isolume::Error
// for a one-line failure, or CLI::RuntimeError for an exit code alone.
#pragma once

#include <CLI/CLI.hpp>

namespace isolume::cli {

void add_render(CLI::App& app);
void add_demo(CLI::App& app);
void add_devices(CLI::App& app);
void add_stages(CLI::App& app);
void add_profile(CLI::App& app);

}  // namespace isolume::cli
