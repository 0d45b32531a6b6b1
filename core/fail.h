// Raising errors, and the phrases that they share.
#pragma once

#include <fmt/core.h>

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/error.h"

namespace isolume {

template <class Kind = Error, class... Arguments>
[[noreturn]] void fail(fmt::format_string<Arguments...> message, Arguments&&... arguments) {
  throw Kind(fmt::format(message, std::forward<Arguments>(arguments)...));
}

std::string join(const std::vector<std::string>& parts, std::string_view separator = ", ");

// Raises "unknown <what> 'name' (did you mean 'x'?); expected one of: ...".
[[noreturn]] void fail_unknown(std::string_view what, std::string_view name,
                               const std::vector<std::string>& known);

// The entry of `entries` whose `name` member is `name`.
template <class Entries>
const auto& find_named(const Entries& entries, std::string_view what, std::string_view name) {
  for (const auto& entry : entries) {
    if (entry.name == name) return entry;
  }
  std::vector<std::string> known;
  known.reserve(std::size(entries));
  for (const auto& entry : entries) known.emplace_back(entry.name);
  fail_unknown(what, name, known);
}

}  // namespace isolume
