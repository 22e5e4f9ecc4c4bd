// Numbers to and from their text, with no warnings and no overloading.
#pragma once

#include "vm/object/value.hpp"

namespace skein {

constexpr std::size_t number_text_size = 32;

// Writes an Int, UInt or Num as `print` would into `buffer`, which has number_text_size bytes.
std::string_view format_number(const Value& number, char* buffer);

struct ParsedNumber {
  Value value;           // Int, UInt or Num; zero if the text starts with no number.
  bool is_clean = true;  // The number was the whole text, but for white space.
};
ParsedNumber parse_number(std::string_view text);

// As C casts would, but saturating as perl does. They take an Int, UInt or Num.
std::int64_t number_to_int(const Value& number);
std::uint64_t number_to_uint(const Value& number);  // A negative number wraps round.
inline double number_to_double(const Value& number) {
  if (number.is_num()) return number.as_num();
  return number.is_int() ? static_cast<double>(number.as_int()) : static_cast<double>(number.as_uint());
}

// What the running code writes in numbers, and accepts as well as a full stop. No machine need be running.
// vm/characters implements it.
char decimal_point();

}  // namespace skein
