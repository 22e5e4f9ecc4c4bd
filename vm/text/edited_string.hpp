// Changing part of a string, in place when nothing else shares it.
#pragma once

#include "vm/text/string.hpp"

namespace skein {

// A run of bytes within a string.
struct ByteRange {
  std::size_t start = 0;
  std::size_t size = 0;

  std::size_t end() const { return start + size; }
};

// `string` with a range replaced by bytes that are in the same encoding, and whose owner holds a count on them.
// Whichever side of the range is shorter moves, so that an edit at either end is O(1).
Ref<String> edited(Ref<String> string, ByteRange range, std::string_view replacement);
Ref<String> prepended(Ref<String> string, Ref<String> prefix);

}  // namespace skein
