// Most strings that are used as numbers are a few digits that were read or matched.
#pragma once

#include <optional>

#include "vm/value/value.hpp"

namespace skein {

// The Int that a plain value is or spells, if that is plain to see. Such a string is marked as used as a number.
[[gnu::always_inline]] inline std::optional<std::int64_t> plain_integer(const Value& value) {
  constexpr std::size_t most_digits = 18;
  if (value.is_int()) return value.as_int();
  if (!value.is_string() || value.as_string().size() - 1 >= most_digits) return std::nullopt;
  std::int64_t number = 0;
  for (const char digit : value.as_string().view()) {
    if (digit < '0' || digit > '9') return std::nullopt;
    number = number * 10 + (digit - '0');
  }
  value.mark_used_as_number();
  return number;
}

}  // namespace skein
