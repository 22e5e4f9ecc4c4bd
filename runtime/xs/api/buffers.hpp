// A scalar's buffer is the String that it holds or, if it holds none, one in its annex.
//
// Strings are shared on copy, as perl's are. But perl shares only long ones, and modules write into short ones without
// asking. So a short string is made the scalar's own when C is first given its address.
#pragma once

#include "runtime/xs/values.hpp"

namespace skein::xs {

inline String* string_in(const Value& value) {
  return value.is_string() ? &value.as_string() : value.is(Tag::Dual) ? value.as<Dual>().string.get() : nullptr;
}

// Empty, and aligned for any structure that C keeps in it.
Ref<String> aligned_buffer(std::size_t capacity);
// What a scalar holds, for a change of form: perl allows that even if it is read-only.
Value& in_place(Scalar& scalar);
// Leaves `value`, which is the scalar's, undefined if it was a string. Null if there is no buffer.
Ref<String> take_buffer(Scalar& scalar, Value& value);
// The buffer, now shared with nothing and with room for so many bytes and a NUL.
String& own_buffer(Scalar& scalar, Value& value, std::size_t capacity);
char* lend(Scalar& scalar, Value& value, String& buffer);
// Assigns a string, in the buffer that is there if that will do. The bytes may be in that buffer.
void set_text(Scalar& scalar, std::string_view bytes, Encoding encoding);

}  // namespace skein::xs
