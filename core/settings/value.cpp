#include "core/settings/value.h"

#include <fast_float/fast_float.h>
#include <fmt/ranges.h>

namespace isolume {
namespace {

struct Describer {
  std::string operator()(std::monostate) const { return "None"; }
  std::string operator()(bool flag) const { return flag ? "True" : "False"; }
  std::string operator()(const std::string& text) const { return fmt::format("{:?}", text); }
  std::string operator()(const LutSource& lut) const {
    return lut.path.empty() ? "<table>" : (*this)(lut.path);
  }
  std::string operator()(const NamedNumbers& named) const {
    std::string entries;
    for (const auto& [name, numbers] : named) {
      entries += fmt::format("{}{:?}: {}", entries.empty() ? "" : ", ", name,
                             numbers.size() == 1 ? (*this)(numbers[0]) : (*this)(numbers));
    }
    return "{" + entries + "}";
  }
  std::string operator()(const auto& numbers_or_list) const { return fmt::format("{}", numbers_or_list); }
};

}  // namespace

std::string describe(const Value& value) { return std::visit(Describer{}, value); }

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> pieces;
  for (size_t begin = 0; begin <= text.size();) {
    const size_t end = std::min(text.find(separator, begin), text.size());
    std::string_view piece = text.substr(begin, end - begin);
    piece.remove_prefix(std::min(piece.find_first_not_of(' '), piece.size()));
    pieces.emplace_back(piece.substr(0, piece.find_last_not_of(' ') + 1));
    begin = end + 1;
  }
  return pieces;
}

std::optional<std::vector<double>> parse_numbers(std::string_view text) {
  std::vector<double> numbers;
  for (const std::string& piece : split(text, ',')) {
    const char* end = piece.data() + piece.size();
    const auto parsed =
        fast_float::from_chars(piece.data() + (piece.starts_with('+') ? 1 : 0), end, numbers.emplace_back());
    if (parsed.ec != std::errc{} || parsed.ptr != end) return std::nullopt;
  }
  return numbers;
}

}  // namespace isolume
