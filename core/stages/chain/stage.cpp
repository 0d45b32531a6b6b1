#include "core/stages/chain/stage.h"

#include <algorithm>

#include "core/fail.h"
#include "core/stages/all.h"

namespace isolume {

const std::vector<const StageType*>& stage_types() {
  static const std::vector<const StageType*> types{ISOLUME_STAGE_TYPES};
  return types;
}

const StageType& stage_type(std::string_view name) {
  std::vector<std::string> known;
  for (const StageType* type : stage_types()) {
    if (type->name == name) return *type;
    known.push_back(type->name);
  }
  fail_unknown("stage", name, known);
}

Stage::Stage(const StageType& type, const void* start, const Values& changes, std::string name)
    : type_(&type), name_(std::move(name)) {
  // The name becomes part of setting paths and of file names.
  const auto is_plain = [](char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' || c == '-';
  };
  if (!std::ranges::all_of(name_, is_plain)) {
    fail("a stage's name is made of ASCII letters, digits, '_' and '-', not {}", describe(Value(name_)));
  }
  const std::shared_ptr<void> settings = type.copy(start);
  for (const auto& [key, value] : changes) {
    const Setting& setting = find_named(type.settings, this->name() + " setting", key);
    setting.set(settings.get(), setting.accept(this->name(), value));
  }
  check_settings(this->name(), type.settings, settings.get());
  type.prepare(settings.get(), this->name());
  settings_ = settings;
}

Value Stage::get(std::string_view setting) const {
  return find_named(type_->settings, name() + " setting", setting).get(settings_.get());
}

Values Stage::changed_settings() const {
  Values changed;
  for (const Setting& setting : type_->settings) {
    if (Value value = setting.get(settings_.get()); value != setting.default_value) {
      changed.emplace(setting.name, std::move(value));
    }
  }
  return changed;
}

std::string describe(const Stage& stage) {
  std::vector<std::string> arguments;
  for (const Setting& setting : stage.type().settings) {
    if (const Value value = stage.get(setting.name); value != setting.default_value) {
      arguments.push_back(setting.name + "=" + describe(value));
    }
  }
  if (stage.has_own_name()) arguments.push_back("name=" + describe(Value(stage.name())));
  return fmt::format("{}({})", stage.type().class_name, join(arguments));
}

}  // namespace isolume
