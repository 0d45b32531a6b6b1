#include <algorithm>

#include "bindings/cli/job_options.h"
#include "core/fail.h"

namespace isolume::cli {
namespace {

struct RenderOptions {
  JobOptions job;
  std::string input, output, taps;
  // Opening a GPU takes longer than the CPU needs for a whole frame.
  std::string backend = "cpu";
};

void print_summary(const ChosenPipeline& chosen, const Result& result, const std::string& output) {
  std::vector<std::string> stages;
  for (const Stage& stage : chosen.pipeline.stages()) stages.push_back(describe(stage));
  fmt::print("ran on {}: {}\n", result.backend, join(stages));
  for (const std::string& reason : chosen.left_out) fmt::print("left out {}\n", reason);
  if (result.repaired() != 0) fmt::print("repaired {} pixels that held NaN or infinity\n", result.repaired());
  for (const auto& [name, numbers] : result.reports) {
    if (name.ends_with(".range")) fmt::print("{}: {:g} to {:g}\n", name, numbers[0], numbers[1]);
    if (name.ends_with(".meter")) fmt::print("{}: {:+.2f} stops\n", name, numbers[1]);
  }
  fmt::print("wrote {} ({})\n", output, describe(result.image.shape()));
}

void render(const RenderOptions& options) {
  namespace fs = std::filesystem;
  std::error_code either_is_missing;
  if (fs::equivalent(options.input, options.output, either_is_missing))
    fail("the output {} is also the input", options.output);
  const Frame frame = options.job.read_frame(options.input);
  const ChosenPipeline chosen = options.job.choose_pipeline(
      frame, CLI::detail::to_lower(fs::path(options.output).extension()) == ".exr");
  const Graph& graph = *chosen.pipeline.plan(frame, !options.taps.empty())->graph;
  check_writable(options.output, graph.image(graph.output).shape, graph.image(graph.output).tag);

  const Result result =
      chosen.pipeline.run(frame, {.backend = options.backend, .taps = !options.taps.empty()});
  result.save(options.output);
  for (const Tap& tap : result.taps) {
    const bool codes = tap.tag && tap.tag->bits != 0;
    write(fs::path(options.taps) / (tap.name + ".exr"), codes
                                                            ? Picture{tap.image.to_float(), {}, tap.placement}
                                                            : Picture{tap.image, tap.tag, tap.placement});
  }
  print_summary(chosen, result, options.output);
}

}  // namespace

void add_render(CLI::App& app) {
  CLI::App* command = app.add_subcommand("render", "Run the post chain on an image file");
  const auto options = std::make_shared<RenderOptions>();
  command->add_option("input", options->input, "An image file, or demo[:WxH] or chart[:WxH]")->required();
  command->add_option("-o,--output", options->output, "A .png or .exr file")->required();
  command->add_option("--backend", options->backend, "See `isolume devices`")->capture_default_str();
  command->add_option("--taps", options->taps, "A folder for every pass's output, as lossless EXR files");
  options->job.add_to(*command);
  command->callback([options] { render(*options); });
}

}  // namespace isolume::cli
