// Copying text that may be long, with safepoints. The text must be kept alive, and the builder be the caller's own.
#pragma once

#include "vm/base/safepoint.hpp"
#include "vm/text/string.hpp"

namespace skein {

void append_in_pieces(StringBuilder& out, TextView text);

[[gnu::always_inline]] inline bool is_long(TextView text) {
  return text.bytes.size() > undivided_work * bytes_per_unit;
}

[[gnu::always_inline]] inline void append_long(StringBuilder& out, TextView text) {
  is_long(text) ? append_in_pieces(out, text) : out.append(text);
}

inline Ref<String> copy_long(TextView text) {
  if (!is_long(text)) return String::make(text);
  StringBuilder copy(text.bytes.size(), text.encoding);
  append_in_pieces(copy, text);
  return copy.finish();
}

}  // namespace skein
