// Classes of ASCII characters, for whatever reads a syntax. Unlike <cctype> they never depend on the locale.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace skein {

inline bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }

// The value of a hexadecimal digit. For anything else it is 16, so `digit_value(byte) < base` tests for a digit.
inline unsigned digit_value(char byte) {
  if (is_digit(byte)) return byte - '0';
  const int lower = byte | 0x20;
  return lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : 16;
}

enum class Letters : std::uint8_t { Small, Capital };

inline std::string hex_digits(std::uint64_t number, std::size_t fewest = 1, Letters letters = Letters::Small) {
  const char* digits = letters == Letters::Small ? "0123456789abcdef" : "0123456789ABCDEF";
  std::size_t size = 0;
  for (std::uint64_t rest = number; rest || size < fewest; rest >>= 4) ++size;
  std::string text(size, '0');
  for (; number; number >>= 4) text[--size] = digits[number & 15];
  return text;
}

constexpr std::string_view blank_characters = " \t";
constexpr std::string_view space_characters = " \t\n\r\f\v";
inline bool is_space(char byte) { return byte == ' ' || (byte >= '\t' && byte <= '\r'); }

// Without the white space at either end.
inline std::string_view trim_space(std::string_view text, std::string_view spaces = space_characters) {
  const std::size_t start = text.find_first_not_of(spaces);
  if (start == std::string_view::npos) return {};
  return text.substr(start, text.find_last_not_of(spaces) + 1 - start);
}

}  // namespace skein
