#include "bindings/cpp/devices.h"

#include "bindings/cli/commands.h"
#include "core/fail.h"

namespace isolume::cli {

void add_devices(CLI::App& app) {
  app.add_subcommand("devices", "List the backends, and whether each passes the exactness probe")
      ->callback([] {
        for (const Device& device : devices()) {
          const std::string kind = device.backend == "cpu" ? "also " + join(cpu_backends())
                                   : device.hardware       ? "GPU, exact"
                                                           : "software, exact";
          fmt::print("{:<10}{} ({}): {}\n", device.backend, device.name, device.driver,
                     device.problem.empty() ? kind : "not usable: " + device.problem);
        }
        fmt::print("auto is {}\n", open_backend("auto").name);
      });
}

}  // namespace isolume::cli
