#include "bindings/cli/job_options.h"

#include <charconv>

#include "core/fail.h"
#include "core/scene/demo_scene.h"
#include "core/scene/test_chart.h"

namespace isolume::cli {

std::pair<int, int> parse_size(const std::string& text) {
  int width = 0, height = 0;
  const char* const end = text.data() + text.size();
  const char* const cross = std::from_chars(text.data(), end, width).ptr;
  if (cross == end || *cross != 'x' || std::from_chars(cross + 1, end, height).ptr != end) {
    fail("a size is written WIDTHxHEIGHT, not '{}'", text);
  }
  return {width, height};
}

void JobOptions::add_to(CLI::App& command) {
  const auto repeatable = [](CLI::Option* option) { return option->allow_extra_args(false); };
  repeatable(
      command.add_option("--set", choices_.assignments, "stage.setting=value; adds the stage if need be"));
  repeatable(command.add_option("--lut", choices_.luts, "A LUT file; may repeat, as stages lut, lut_2, ..."));
  command.add_option("--alpha", alpha_,
                     "straight divides premultiplied colour by alpha, and keeps alpha in a PNG");
  command.add_option("--space", read_.space, "The input's colour space, in place of the file's own");
  command.add_option("--layer", read_.layer, "The colour layer or part");
  command.add_option("--depth", read_.depth, "The depth layer, or another file");
  command.add_option("--normal", read_.normal, "The normal layer, or another file");
  command.add_option("--normal-space", normal_space_, "Without it, normals are rebuilt from depth")
      ->check(CLI::IsMember({"view", "world"}));
  command.add_option("--fov-y", fov_y_, "The camera's vertical field of view, in degrees");
  repeatable(command.add_option("--camera", camera_, "A camera setting, as name=value; may repeat"));
}

ReadOptions JobOptions::read_options() const {
  ReadOptions options = read_;
  if (!normal_space_.empty())
    options.normal_space = normal_space_ == "view" ? NormalSpace::view : NormalSpace::world;
  if (!fov_y_ && camera_.empty()) return options;
  Camera camera{.fov_y = fov_y_};
  for (const std::string& assignment : camera_) {
    const size_t equals = assignment.find('=');
    if (equals == std::string::npos) fail("a camera setting is given as name=value, not '{}'", assignment);
    const Setting& setting = find_named(Camera::settings(), "camera setting", assignment.substr(0, equals));
    setting.set(&camera, setting.parse("camera", assignment.substr(equals + 1)));
  }
  camera.check();
  options.camera = camera;
  return options;
}

Frame JobOptions::read_frame(const std::string& input) const {
  const std::string kind = input.substr(0, input.find(':'));
  if ((kind != "demo" && kind != "chart") || std::filesystem::is_regular_file(input))
    return read(input, read_options());
  const auto [width, height] = parse_size(kind == input ? "1920x1080" : input.substr(kind.size() + 1));
  return kind == "demo" ? demo_frame(width, height) : test_chart(width, height);
}

ChosenPipeline JobOptions::choose_pipeline(const Frame& frame, bool float_output) const {
  DefaultChoices choices = choices_;
  choices.float_output = float_output;
  if (!alpha_.empty()) choices.assignments.push_back("alpha=" + alpha_);
  ChosenPipeline chosen = default_pipeline(frame, choices);
  for (const std::string& warning : chosen.pipeline.warnings())
    fmt::print(stderr, "isolume: warning: {}\n", warning);
  return chosen;
}

}  // namespace isolume::cli
