// Classes of ASCII characters, for whatever reads a syntax. Unlike <cctype> they never depend on the locale.
#pragma once

#include <string_view>

namespace skein {

inline bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }

// The value of a hexadecimal digit. For anything else it is 16, so `digit_value(byte) < base` tests for a digit.
inline unsigned digit_value(char byte) {
  if (is_digit(byte)) return byte - '0';
  const int lower = byte | 0x20;
  return lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : 16;
}

constexpr std::string_view space_characters = " \t\n\r\f\v";
inline bool is_space(char byte) { return byte == ' ' || (byte >= '\t' && byte <= '\r'); }

// Without the white space at either end.
inline std::string_view trim_space(std::string_view text) {
  const std::size_t start = text.find_first_not_of(space_characters);
  if (start == std::string_view::npos) return {};
  return text.substr(start, text.find_last_not_of(space_characters) + 1 - start);
}

}  // namespace skein
