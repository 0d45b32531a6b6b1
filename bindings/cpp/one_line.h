#pragma once

#include "core/io/bytes.h"

namespace isolume {

// A message that quotes a user's text, with its control characters made visible. UTF-8 is kept.
inline std::string one_line(std::string_view message) {
  std::string line;
  for (const char& c : message) {
    const bool control = static_cast<unsigned char>(c) < ' ' || c == '\x7f';
    line += control ? printable({&c, 1}) : std::string(1, c);
  }
  return line;
}

}  // namespace isolume
