// commands/<name>.cpp defines add_<name>(), which adds the command with a callback that does its work. A
// callback raises isolume::Error for a one-line failure, or CLI::RuntimeError for an exit code alone.
#pragma once

#include <CLI/CLI.hpp>

#include "bindings/cli/command_list.h"

namespace isolume::cli {

#define ISOLUME_DECLARE_COMMAND(name) void add_##name(CLI::App& app);
ISOLUME_COMMANDS(ISOLUME_DECLARE_COMMAND)

}  // namespace isolume::cli
