#include "core/fail.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <numeric>

namespace isolume {
namespace {

size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), size_t{0});
  for (const char letter : from) {
    size_t diagonal = row[0]++;
    for (size_t i = 0; i < to.size(); ++i) {
      const size_t replaced = diagonal + (std::tolower(static_cast<unsigned char>(letter)) ==
                                                  std::tolower(static_cast<unsigned char>(to[i]))
                                              ? 0
                                              : 1);
      diagonal = std::exchange(row[i + 1], std::min({replaced, row[i] + 1, row[i + 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  return fmt::format("{}", fmt::join(parts, separator));
}

void fail_unknown(std::string_view what, std::string_view name, const std::vector<std::string>& known) {
  std::string hint;
  size_t best = name.size() / 3 + 2;
  for (const std::string& candidate : known) {
    const bool is_last_word = candidate.ends_with(fmt::format("_{}", name));
    if (const size_t distance = is_last_word ? 0 : edit_distance(name, candidate); distance < best) {
      best = distance;
      hint = fmt::format(" (did you mean '{}'?)", candidate);
    }
  }
  fail("unknown {} '{}'{}; expected one of: {}", what, name, hint, join(known));
}

}  // namespace isolume
