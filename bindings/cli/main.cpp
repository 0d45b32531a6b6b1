#include <fmt/core.h>

#include <new>

#include "bindings/cli/commands.h"
#include "bindings/cpp/one_line.h"
#include "core/fail.h"
#include "core/threads.h"

namespace {

// CLI11 would only say that a command is required.
void refuse_unknown_command(const CLI::App& app) {
  if (!app.get_subcommands().empty() || app.remaining().empty()) return;
  std::vector<std::string> known;
  for (const CLI::App* command : app.get_subcommands({})) known.push_back(command->get_name());
  isolume::fail_unknown("command", app.remaining().front(), known);
}

}  // namespace

int main(int argc, char** argv) try {
  using namespace isolume::cli;
  CLI::App app("Takes a rendered HDR frame to display pixels, with the same bits on the CPU and on GPUs.",
               "isolume");
  app.set_version_flag("--version", ISOLUME_VERSION);
  app.add_option_function<int>("--threads", isolume::set_threads, "CPU threads; all cores by default");
  app.require_subcommand(1);
  app.fallthrough();
  app.failure_message([](const CLI::App*, const CLI::Error& error) {
    return fmt::format("isolume: {}; see --help\n", isolume::one_line(error.what()));
  });
#define ADD_COMMAND(name) add_##name(app);
  ISOLUME_COMMANDS(ADD_COMMAND)
  try {
    app.parse(argc, argv);
  } catch (const CLI::RuntimeError& outcome) {
    return outcome.get_exit_code();
  } catch (const CLI::ParseError& error) {
    if (error.get_exit_code() != 0) refuse_unknown_command(app);
    return app.exit(error) == 0 ? 0 : 2;
  }
  return 0;
} catch (const std::bad_alloc&) {
  std::fputs("isolume: out of memory\n", stderr);
  return 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "isolume: %s\n", isolume::one_line(error.what()).c_str());
  return 1;
}
