#include "bindings/cpp/recipe/toml_values.h"

#include <algorithm>

#include "bindings/cpp/one_line.h"
#include "core/settings/setting.h"

namespace isolume {
namespace {

double toml_number(const toml::node& node) {
  if (const auto* whole = node.as_integer()) return static_cast<double>(whole->get());
  if (const auto* number = node.as_floating_point()) return number->get();
  fail("a list holds only numbers, only rows of numbers, or only text");
}

Value toml_list(const toml::array& list) {
  if (!list.empty() && list.is_homogeneous(toml::node_type::string)) {
    Colors texts;
    for (const toml::node& item : list) texts.push_back(item.as_string()->get());
    return texts;
  }
  Numbers numbers;
  const bool has_rows = !list.empty() && list.is_homogeneous(toml::node_type::array);
  for (const toml::node& item : list) {
    if (!has_rows) {
      numbers.push_back(toml_number(item));
      continue;
    }
    const toml::array& row = *item.as_array();
    if (row.size() != list.front().as_array()->size()) fail("the rows of a matrix differ in length");
    for (const toml::node& cell : row) numbers.push_back(toml_number(cell));
  }
  return numbers;
}

NamedNumbers toml_named_numbers(const toml::table& table) {
  NamedNumbers named;
  for (const auto& [key, node] : table) {
    const Value value = node.is_array() ? toml_list(*node.as_array()) : Value();
    const auto* numbers = std::get_if<Numbers>(&value);
    if (!numbers && !node.is_number()) fail("{} must be a number or a list of numbers", key.str());
    named[std::string(key.str())] = numbers ? *numbers : Numbers{toml_number(node)};
  }
  return named;
}

}  // namespace

toml::table parse_toml(std::string_view text) try {
  return toml::parse(text);
} catch (const toml::parse_error& error) {
  fail_at(error.source(), fmt::format("this is not valid TOML: {}", error.description()));
}

Value toml_value(const toml::node& node) {
  if (const auto* flag = node.as_boolean()) return flag->get();
  if (const auto* whole = node.as_integer()) return whole->get();
  if (const auto* number = node.as_floating_point()) return number->get();
  if (const auto* text = node.as_string()) return text->get();
  if (const auto* list = node.as_array()) return toml_list(*list);
  if (const auto* table = node.as_table()) return toml_named_numbers(*table);
  fail("no setting takes a date or a time");
}

std::vector<std::pair<std::string, const toml::node*>> entries_in_order(const toml::table& table) {
  std::vector<std::pair<std::string, const toml::node*>> entries;
  for (const auto& [key, node] : table) entries.emplace_back(key.str(), &node);
  std::stable_sort(entries.begin(), entries.end(), [](const auto& a, const auto& b) {
    return a.second->source().begin < b.second->source().begin;
  });
  return entries;
}

void fail_at(const toml::source_region& place, std::string_view message) {
  fail("line {}: {}", place.begin.line, one_line(message));
}

}  // namespace isolume
