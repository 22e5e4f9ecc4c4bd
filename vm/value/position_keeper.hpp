// Carries what is known of a wide string's characters across a change to part of it. Any change forgets that, and a
// loop that edits the string would count all its characters again each time round.
#pragma once

#include "vm/value/string.hpp"

namespace skein {

class PositionKeeper {
 public:
  // `size` bytes from `start` are about to be replaced.
  PositionKeeper(const String& string, std::size_t start, std::size_t size) {
    if (string.knows(String::Fact::PositionCached)) note(string, start, size);
  }
  void restore(const String& edited, std::string_view replacement) const {
    if (is_known_) apply(edited, replacement);
  }

 private:
  void note(const String& string, std::size_t start, std::size_t size);
  void apply(const String& edited, std::string_view replacement) const;

  bool is_known_ = false;
  std::size_t start_ = 0, characters_before_ = 0, characters_kept_ = 0;
};

}  // namespace skein
