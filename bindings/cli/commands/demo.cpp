#include <algorithm>

#include "bindings/cli/job_options.h"
#include "bindings/cpp/isolume.h"
#include "core/fail.h"

namespace isolume::cli {
namespace {

struct DemoOptions {
  std::string folder = "demo";
  std::string size = "1280x720";
};

// An S-curve with cool shadows and warm highlights.
LutTable demo_look() {
  LutTable look = identity_cube(33);
  Table entries = *look.cube.entries;
  for (size_t i = 0; i < entries.size(); ++i) {
    constexpr std::array kWarmth{0.25F, 0.0F, -0.35F, 0.0F};
    const float x = entries[i];
    entries[i] = x + x * (1 - x) * (2 * x - 1) * (0.8F + kWarmth[i % 4]);
  }
  look.cube.entries = std::make_shared<const Table>(std::move(entries));
  return look;
}

// A row for each pass: its CPU time, then each device's time and differing pixels.
bool print_passes(const Pipeline& pipeline, const Frame& frame, const std::vector<Device>& usable,
                  std::string_view only = "") {
  const Verification verification = verify(pipeline, frame);
  std::vector<Profile> profiles;
  profiles.reserve(usable.size());
  for (const Device& device : usable) {
    const bool quick = device.hardware || device.backend == "cpu";
    profiles.push_back(profile(pipeline, frame, {device.backend, quick ? 2 : 0, quick ? 9 : 1}));
  }
  const auto print_row = [&](const std::string& name, const auto& cost_of, const auto& difference_of) {
    fmt::print("{:<20}{:>10.3f}", name, cost_of(profiles[0]).median);
    for (size_t i = 1; i < profiles.size(); ++i) {
      fmt::print("{:>14.3f}{:>8}", cost_of(profiles[i]).median,
                 difference_of(verification.backends[i - 1]).differing);
    }
    fmt::print("\n");
  };
  for (size_t row = 0; row < profiles[0].passes.size(); ++row) {
    const std::string& name = profiles[0].passes[row].name;
    if (!name.starts_with(only)) continue;
    print_row(
        name, [&](const Profile& one) { return one.passes[row]; },
        [&](const BackendCheck& check) { return find_named(check.passes, "pass", name).chained; });
  }
  if (only.empty()) {
    print_row(
        "all of these, fused", [](const Profile& one) { return one.total; },
        [](const BackendCheck& check) { return check.fused; });
  }
  return usable.size() == 1 || verification.identical();
}

void demo(const DemoOptions& options) {
  const auto [width, height] = parse_size(options.size);
  const Frame frame = demo_frame(width, height);
  const Pipeline chain{Ssao{.radius = 0.9, .intensity = 1.5},
                       Exposure{.ev = -0.75},
                       Bloom{},
                       Tonemap{},
                       Lut{.table = demo_look()},
                       Encode{}};
  const Pipeline depth_map{Colormap{.source = "depth", .scale = "log"}};

  std::vector<Device> usable;
  for (const Device& device : devices()) {
    const bool software = !device.hardware && device.backend != "cpu";
    fmt::print("{:<10}{} ({}){}{}\n", device.backend, device.name, device.driver,
               software ? "; runs on the CPU" : "",
               device.problem.empty() ? "" : "; not used: " + device.problem);
    if (device.problem.empty()) usable.push_back(device);
  }
  fmt::print("\n{:<20}{:>10}", fmt::format("pass at {}", options.size), "cpu ms");
  for (size_t i = 1; i < usable.size(); ++i) fmt::print("{:>14}{:>8}", usable[i].backend + " ms", "differ");
  fmt::print("\n");
  const bool chain_agrees = print_passes(chain, frame, usable);
  const bool map_agrees = print_passes(depth_map, frame, usable, "colormap");

  const std::filesystem::path folder = options.folder;
  Result result = chain.run(frame, {.backend = "cpu", .taps = true});
  std::erase_if(result.taps, [](const Tap& tap) {
    return tap.name == "ssao.depth" || tap.name == "depth.linear" || tap.name.starts_with("ssao.blur") ||
           tap.name == "lut.srgb";
  });
  std::stable_partition(result.taps.begin(), result.taps.end(),
                        [](const Tap& tap) { return tap.name == "input"; });
  result.taps.insert(result.taps.begin() + 1, {depth_map.run(frame, {.backend = "cpu"}), "colormap (depth)"});
  result.save(folder / "demo.png");
  write(folder / "steps.png", contact_sheet(result.taps));
  fmt::print("\nwrote {} and {}\n", (folder / "demo.png").string(), (folder / "steps.png").string());
  if (usable.size() == 1) fmt::print("no GPU driver was found, so nothing was compared\n");
  if (!chain_agrees || !map_agrees) fail("a device's bits differ from the reference's");
}

}  // namespace

void add_demo(CLI::App& app) {
  CLI::App* command =
      app.add_subcommand("demo", "Run the chain on a generated scene, on every device, and compare");
  const auto options = std::make_shared<DemoOptions>();
  command->add_option("-o,--output", options->folder, "The folder for the pictures")->capture_default_str();
  command->add_option("--size", options->size, "WIDTHxHEIGHT")->capture_default_str();
  command->callback([options] { demo(*options); });
}

}  // namespace isolume::cli
