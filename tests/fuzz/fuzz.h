#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <string_view>

#include "core/error.h"

namespace isolume::fuzz {

inline void require(bool holds) {
  if (!holds) std::abort();
}

// What `parse` makes of the bytes, or nothing if it refuses them, which it must do in one printable line.
template <class Parse>
auto parsed(const uint8_t* data, size_t size, const Parse& parse) {
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  try {
    return std::optional(parse(bytes));
  } catch (const Error& error) {
    const std::string_view message = error.what();
    require(std::all_of(message.begin(), message.end(), [](char c) { return c >= ' ' && c <= '~'; }));
    return std::optional<decltype(parse(bytes))>();
  }
}

}  // namespace isolume::fuzz
