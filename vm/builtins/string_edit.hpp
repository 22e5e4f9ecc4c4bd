// Changing part of the string in a variable, in place when nothing else shares it.
#pragma once

#include "vm/object/scalar.hpp"
#include "vm/text/edited_string.hpp"

namespace skein {

// `string` is what was read from `variable`. If the variable can simply be overwritten, it lets go of the string, so
// that the caller may be its only owner. The caller must then set the variable without running any Perl in between.
inline void release_for_editing(Scalar& variable, const String& string) {
  if (!variable.has(Scalar::guarded) && variable.value.is_string() && &variable.value.as_string() == &string)
    variable.value.clear();
}

// Sets `variable` to `string`, which was read from it, with a range replaced by bytes that are in the same encoding.
// The replacement's owner must hold a count on it.
inline void replace_bytes(Scalar& variable, Ref<String> string, ByteRange range, std::string_view replacement) {
  release_for_editing(variable, *string);
  variable.set(edited(std::move(string), range, replacement));
}

}  // namespace skein
