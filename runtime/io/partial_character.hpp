// Telling the start of a UTF-8 character from bytes that are wrong whatever follows them.
#pragma once

#include <string>

#include "vm/base/utf8.hpp"

namespace skein {

// `accepts` is asked about whole sequences.
template <class Accepts>
bool could_be_completed(std::string_view start, const Accepts& accepts) {
  const auto is_good_with = [&](char filler) {
    std::string whole(start);
    whole.resize(utf8::sequence_size(start[0]), filler);
    return accepts(whole);
  };
  // The least continuation byte would make some sequences overlong, and the other would make some too large.
  return is_good_with('\x80') || is_good_with('\xA0');
}

}  // namespace skein
