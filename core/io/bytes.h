// Small readers of text and binary fields, shared by the file formats. None depends on the locale.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace isolume {

// No deflate stream unpacks to more than this many times its size.
inline constexpr size_t kBestDeflateRatio = 1032;

std::string ascii_lower(std::string_view text);

// Text from a file, made safe for a one-line message: cut short, with \xNN for all but printable ASCII.
std::string printable(std::string_view text, size_t longest = 40);

// Space, tab, line ends and the other ASCII white space.
inline bool is_white_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

std::string_view trimmed(std::string_view text);

// Removes leading white space and the next word from `text`, and returns the word; empty at the end.
std::string_view take_word(std::string_view& text);

// The whole of `word` as a number; a leading '+' is allowed. A real may be NaN or infinite.
std::optional<int64_t> word_as_integer(std::string_view word);
std::optional<double> word_as_real(std::string_view word);

// The unsigned integer that fills `field`, which has four bytes at most.
uint32_t big_endian(std::string_view field);
uint32_t little_endian(std::string_view field);
std::string big_endian_bytes(uint32_t value);  // four of them

}  // namespace isolume
