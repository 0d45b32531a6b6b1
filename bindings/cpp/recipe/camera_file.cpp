#include "bindings/cpp/recipe/camera_file.h"

#include <nlohmann/json.hpp>

#include "bindings/cpp/recipe/toml_values.h"
#include "core/io/bytes.h"
#include "core/io/file.h"

namespace isolume {
namespace {

const Setting& camera_setting(std::string_view key) {
  return find_named(Camera::settings(), "camera setting", printable(key));
}

void set_camera(Camera& camera, const Setting& setting, const Value& value) {
  setting.set(&camera, setting.accept("camera", value));
}

// Adds the value to `list` as TOML would hold it, so that both formats follow one set of rules.
void append_json(toml::array& list, const nlohmann::json& value, int depth) {
  if (value.is_boolean()) return list.push_back(value.get<bool>());
  if (value.is_number()) return list.push_back(value.get<double>());
  if (value.is_string()) return list.push_back(value.get<std::string>());
  if (!value.is_array() || depth == 2) fail("a camera setting is a number, text, true, false or a matrix");
  toml::array items;
  for (const nlohmann::json& item : value) append_json(items, item, depth + 1);
  list.push_back(std::move(items));
}

void apply_json(Camera& camera, const std::string& text) try {
  const auto settings = nlohmann::json::parse(text);
  if (!settings.is_object()) fail("a camera file holds one object, such as {{\"fov_y\": 40}}");
  for (const auto& entry : settings.items()) {
    const Setting& setting = camera_setting(entry.key());
    if (entry.value().is_null()) continue;
    toml::array held;
    set_camera(camera, setting, naming_file(setting.name, [&] {
                 append_json(held, entry.value(), 0);
                 return toml_value(held.front());
               }));
  }
} catch (const nlohmann::json::exception& error) {
  const std::string_view message = error.what();  // "[json.exception.<id>] <cause>"
  fail("this is not valid JSON: {}", printable(message.substr(message.find(' ') + 1), 200));
}

void apply_toml(Camera& camera, const std::string& text) {
  const toml::table settings = parse_toml(text);
  for (const auto& entry : entries_in_order(settings)) {
    at_line_of(*entry.second,
               [&] { set_camera(camera, camera_setting(entry.first), toml_value(*entry.second)); });
  }
}

}  // namespace

Camera read_camera(const std::filesystem::path& path, Camera start) {
  const std::string text = read_file(path);
  naming_file(path, [&] { (lower_extension(path) == ".json" ? apply_json : apply_toml)(start, text); });
  return start;
}

}  // namespace isolume
