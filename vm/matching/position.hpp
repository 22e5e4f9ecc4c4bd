// A variable's pos(). It counts bytes while the variable holds a string. Anything else may give different text each
// time that it is read, so there it counts characters.
#pragma once

#include <algorithm>

#include "vm/base/utf8.hpp"
#include "vm/object/scalar.hpp"

namespace skein::regex {

// An argument that stands for an element, which did not exist at the call, shares that element's position.
Scalar& element_behind(Scalar& variable);
inline Scalar& position_holder(Scalar& variable) {
  return variable.has(Referent::Magical) ? element_behind(variable) : variable;
}

// In bytes of `subject`, which is the variable's text; 0 if it has no position.
[[gnu::always_inline]] inline std::size_t position_in(const String& subject, const Scalar& variable) {
  if (!variable.has(Referent::HasPos)) return 0;
  std::size_t position = std::min<std::size_t>(variable.pos, subject.size());
  if (!subject.is_utf8()) return position;
  if (!variable.value.is_string()) return subject.byte_offset(position);
  // The string may have been changed in place.
  while (position > 0 && utf8::is_continuation(subject.data()[position])) --position;
  return position;
}

[[gnu::always_inline]] inline void set_position(Scalar& variable, const String& subject, std::size_t offset) {
  if (!variable.value.is_string() && subject.is_utf8()) [[unlikely]]
    offset = subject.character_offset(offset);
  variable.pos = static_cast<std::uint32_t>(offset);
  variable.set(Referent::HasPos);
  variable.unset(Referent::MatchedEmpty);
}

inline void reset_position(Scalar& variable) { variable.unset(Referent::HasPos | Referent::MatchedEmpty); }

}  // namespace skein::regex
