// Carries what is known of a string's characters across a change to part of it. Any change forgets that, and a loop
// that edits a wide string would count or validate all its characters again each time round.
#pragma once

#include "vm/text/string.hpp"

namespace skein {

// Where the last look-up in a wide string ended.
struct KnownPosition {
  const String* string = nullptr;
  std::size_t length = 0, characters = 0, bytes = 0;
};

class PositionKeeper {
 public:
  // `size` bytes from `start` are about to be replaced.
  PositionKeeper(const String& string, std::size_t start, std::size_t size)
      : is_ascii_(string.knows(String::Fact::Ascii)) {
    if (string.is_utf8()) note(string, start, size);
  }
  void restore(const String& edited, std::string_view replacement) const {
    if (is_ascii_ || is_valid_ || stays_wide_ || position_.string) apply(edited, replacement);
  }

 private:
  void note(const String& string, std::size_t start, std::size_t size);
  void apply(const String& edited, std::string_view replacement) const;

  bool is_ascii_, is_valid_ = false;
  bool stays_wide_ = false;     // Something other than ASCII is left.
  bool is_after_edit_ = false;  // Whether the replacement moves the position.
  KnownPosition position_;      // In the string without the replaced bytes. It names no string if there is none.
};

// Appends to a string, in place if it is not shared.
template <class Append>
Ref<String> extended(Ref<String> string, const Append& append) {
  const std::size_t size = string->size();
  const PositionKeeper positions(*string, size, 0);
  StringBuilder longer(std::move(string));
  append(longer);
  positions.restore(longer.string(), longer.string().view().substr(size));
  return longer.finish();
}

}  // namespace skein
