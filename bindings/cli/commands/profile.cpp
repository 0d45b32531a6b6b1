#include "bindings/cpp/profile.h"

#include "bindings/cli/job_options.h"
#include "core/fail.h"

namespace isolume::cli {
namespace {

struct ProfileCommand {
  JobOptions job;
  std::string input = "demo";
  ProfileOptions options;
};

void print_costs(std::string_view heading, const std::vector<Cost>& costs) {
  fmt::print("\n{:>10}{:>10}{:>10}{:>10}  {}\n", "ms", "spread", "MB", "GB/s", heading);
  for (const Cost& cost : costs) {
    const auto megabytes = static_cast<double>(cost.bytes) / 1e6;
    fmt::print("{:>10.4f}{:>10.4f}{:>10.2f}{:>10.1f}  {}\n", cost.median, cost.spread, megabytes,
               cost.median > 0 ? megabytes / cost.median : 0, cost.name);
  }
}

void run_profile(const ProfileCommand& command) {
  const Frame frame = command.job.read_frame(command.input);
  const Profile measured = profile(command.job.choose_pipeline(frame).pipeline, frame, command.options);
  fmt::print("{} on {}, median of {} runs\n", describe(frame.color.shape()), measured.backend,
             command.options.runs);
  print_costs("pass by pass", measured.passes);
  print_costs("fused", measured.dispatches);
  std::vector<Cost> whole{measured.total};
  if (measured.upload.bytes != 0)
    whole.insert(whole.end(), {measured.upload, measured.download, {"compile, once", measured.compile}});
  print_costs("a frame", whole);
}

}  // namespace

void add_profile(CLI::App& app) {
  CLI::App* subcommand = app.add_subcommand("profile", "Measure each pass");
  const auto command = std::make_shared<ProfileCommand>();
  subcommand->add_option("input", command->input, "An image file, or demo[:WxH] or chart[:WxH]")
      ->capture_default_str();
  subcommand->add_option("--backend", command->options.backend, "See `isolume devices`")
      ->capture_default_str();
  subcommand->add_option("--runs", command->options.runs, "Timed runs")->capture_default_str();
  command->job.add_to(*subcommand);
  subcommand->callback([command] { run_profile(*command); });
}

}  // namespace isolume::cli
