// TOML as settings' values. Errors name the line, but not the file.
#pragma once

#include <toml++/toml.h>

#include "core/fail.h"
#include "core/settings/value.h"

namespace isolume {

toml::table parse_toml(std::string_view text);

// Arrays of equally long arrays of numbers are flattened, row by row.
Value toml_value(const toml::node& node);

// The table's entries in the order in which they are written.
std::vector<std::pair<std::string, const toml::node*>> entries_in_order(const toml::table& table);

// Raises "line N: message", with anything that would break the line made visible.
[[noreturn]] void fail_at(const toml::source_region& place, std::string_view message);

// Calls `action`, and puts the node's line before the message of an Error that it raises.
template <class Action>
auto at_line_of(const toml::node& node, const Action& action) {
  try {
    return action();
  } catch (const Error& error) {
    fail_at(node.source(), error.what());
  }
}

}  // namespace isolume
