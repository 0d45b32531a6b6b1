// A setting's value as Python, recipes and the command line hand it over.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "core/color/lut_table.h"

namespace isolume {

// A mapping from names to one number or several: {"gain": 2, "tint": [1, 0.9, 0.8]}.
using NamedNumbers = std::map<std::string, std::vector<double>>;

// std::monostate is "not set".
using Value = std::variant<std::monostate, bool, int64_t, double, std::string, std::vector<double>,
                           std::vector<std::string>, LutSource, NamedNumbers>;

// As Python would write it.
std::string describe(const Value& value);

// Numbers with commas between them, whatever the locale. Nothing if `text` is anything else.
std::optional<std::vector<double>> parse_numbers(std::string_view text);

// The pieces between separators, without the spaces around them.
std::vector<std::string> split(std::string_view text, char separator);

}  // namespace isolume
