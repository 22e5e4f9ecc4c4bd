// Walking over the characters of a string, whichever way it is encoded.
#pragma once

#include "vm/base/utf8.hpp"
#include "vm/text/string.hpp"

namespace skein {

// Reads the character at the byte offset `at`, which must be within the text, and steps past it.
inline std::uint64_t next_character(TextView text, std::size_t& at) {
  return text.is_utf8() ? utf8::decode(text.bytes, at) : static_cast<unsigned char>(text.bytes[at++]);
}

}  // namespace skein
