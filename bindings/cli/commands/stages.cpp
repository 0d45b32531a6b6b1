#include "bindings/cli/commands.h"
#include "core/fail.h"
#include "core/graph/camera.h"
#include "core/stages/chain/pipeline_settings.h"
#include "core/stages/chain/stage.h"

namespace isolume::cli {
namespace {

struct SettingGroup {
  std::string name, title, help;
  const std::vector<Setting>* settings;
};

std::vector<SettingGroup> setting_groups() {
  std::vector<SettingGroup> groups;
  for (const StageType* type : stage_types())
    groups.push_back({type->name, type->class_name, type->help, &type->settings});
  groups.push_back(
      {"pipeline", "Pipeline", "Settings of the pipeline as a whole.", &PipelineSettings::settings()});
  groups.push_back(
      {"camera", "Camera", "The frame's camera, and what its depth buffer holds.", &Camera::settings()});
  return groups;
}

void print_group(const SettingGroup& group, bool markdown) {
  if (markdown) {
    fmt::print("\n## {}\n\n{}\n\n| Setting | Default | Values | Meaning |\n|---|---|---|---|\n", group.title,
               group.help);
  } else {
    fmt::print("{}: {}\n", group.name, group.help);
  }
  for (const Setting& setting : *group.settings) {
    const std::string values =
        setting.expectation() + (setting.unit.empty() ? "" : " (" + setting.unit + ")");
    const std::string initial = setting.kind == SettingKind::lut ? "None" : describe(setting.default_value);
    if (markdown) {
      fmt::print("| `{}` | `{}` | {} | {} |\n", setting.name, initial, values, setting.help);
    } else {
      fmt::print("  {} = {}\n      {} It takes {}.\n", setting.name, initial, setting.help, values);
    }
  }
}

}  // namespace

void add_stages(CLI::App& app) {
  CLI::App* command = app.add_subcommand("stages", "List the stages and their settings");
  const auto name = std::make_shared<std::string>();
  command->add_option("stage", *name, "Only this stage, or pipeline or camera");
  const CLI::Option* markdown =
      command->add_flag("--markdown")->description("As the settings page of the manual");
  command->callback([name, markdown] {
    const std::vector<SettingGroup> groups = setting_groups();
    const bool as_page = markdown->count() != 0;
    if (!name->empty()) return print_group(find_named(groups, "stage", *name), as_page);
    if (as_page) fmt::print("# Settings\n\nThis page is the output of `isolume stages --markdown`.\n");
    for (const SettingGroup& group : groups) print_group(group, as_page);
  });
}

}  // namespace isolume::cli
