// Most strings that are used as numbers are a few digits that were read or matched.
#pragma once

#include <optional>

#include "vm/object/value.hpp"

namespace skein {

// Marks a Str as used as a number, and with it the variable that the running op has copied it from.
void note_numeric_use(const Value& string);

// Whether a plain value is an Int, or has been found to spell one before.
[[gnu::always_inline]] inline bool is_known_integer(const Value& value, std::int64_t& out) {
  out = value.as_int();
  if (value.is_int() || value.is(Tag::Bool)) return true;
  if (!value.is(Tag::NumericStr) || !value.as_string().knows_integer()) return false;
  out = value.as_string().known_integer();
  return true;
}

// The Int that a plain value is or spells, if that is plain to see. Such a string is marked as used as a number.
[[gnu::always_inline]] inline std::optional<std::int64_t> plain_integer(const Value& value) {
  constexpr std::size_t most_digits = 18;
  if (std::int64_t known = 0; is_known_integer(value, known)) return known;
  if (!value.is_string() || value.as_string().size() - 1 >= most_digits) return std::nullopt;
  std::int64_t number = 0;
  for (const char digit : value.as_string().view()) {
    if (digit < '0' || digit > '9') return std::nullopt;
    number = number * 10 + (digit - '0');
  }
  if (value.is(Tag::Str)) note_numeric_use(value);
  value.as_string().remember_integer(number);
  return number;
}

}  // namespace skein
