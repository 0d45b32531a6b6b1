#include "bindings/cpp/export/export.h"

#include "bindings/cli/job_options.h"
#include "core/fail.h"

namespace isolume::cli {
namespace {

struct ExportCommand {
  JobOptions job;
  std::string input = "demo";
  std::string folder;
  bool each_pass = false;
  ExportOptions options;
};

void run_export(ExportCommand& command) {
  const Frame frame = command.job.read_frame(command.input);
  const Pipeline pipeline = command.job.choose_pipeline(frame).pipeline;
  command.options.fuse = !command.each_pass;
  const std::filesystem::path manifest = export_pipeline(pipeline, frame, command.folder, command.options);
  fmt::print("{}: {} for {}\n", manifest.string(), describe(pipeline), describe(frame.color.shape()));
}

}  // namespace

void add_export(CLI::App& app) {
  CLI::App* subcommand =
      app.add_subcommand("export", "Write the shaders and a manifest, for an engine to run");
  const auto command = std::make_shared<ExportCommand>();
  subcommand
      ->add_option("input", command->input,
                   "A frame with the engine's size and buffers: an image file, or demo[:WxH] or chart[:WxH]")
      ->capture_default_str();
  subcommand->add_option("-o,--output", command->folder, "The folder to write")->required();
  subcommand
      ->add_option("--target", command->options.targets, "spirv, glsl, essl, hlsl or msl; all by default")
      ->delimiter(',')
      ->allow_extra_args(false);
  subcommand->add_flag("--no-fuse", command->each_pass, "A shader for each pass, not for each fused run");
  subcommand
      ->add_option("--max-binding-mib", command->options.max_binding_mib, "A larger image is bound in bands")
      ->capture_default_str();
  command->job.add_to(*subcommand);
  subcommand->callback([command] { run_export(*command); });
}

}  // namespace isolume::cli
