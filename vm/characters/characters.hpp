// This folder is how the running code sees characters: under `use bytes`, in a locale, or malformed.
//
// What the string operators share: whether they work on characters or bytes, and which numbers are characters.
#pragma once

#include "vm/base/unicode.hpp"
#include "vm/object/convert.hpp"
#include "vm/object/errors.hpp"

namespace skein {

// Finding the running statement takes time, so ask only when the answer makes a difference.
inline bool uses_bytes() { return current_site().pragmas.has(hint::bytes); }

// The encoding in which the running statement sees a string: under `use bytes`, UTF-8 is just bytes.
inline Encoding visible_encoding(Encoding stored) {
  return stored == Encoding::Utf8 && !uses_bytes() ? Encoding::Utf8 : Encoding::Bytes;
}

// Fails if the number is too large to be a character.
inline std::uint64_t checked_code_point(std::uint64_t number) {
  if (number >> 63)
    fail("Use of code point 0x" + unicode::hexadecimal(number) +
         " is not allowed; the permissible max is 0x7FFFFFFFFFFFFFFF");
  return number;
}

// Takes an Int, UInt or Num.
inline bool is_finite(const Value& number) { return !number.is_num() || __builtin_isfinite(number.as_num()); }

}  // namespace skein
