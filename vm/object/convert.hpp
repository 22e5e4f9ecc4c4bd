// Perl's conversions. Each takes a slot or a plain value, reads magic once, honours overloading, and warns about
// undefined and non-numeric values in the name of the running op. So each may run Perl or fail.
#pragma once

#include <array>

#include "vm/object/number.hpp"
#include "vm/object/scalar.hpp"

namespace skein {

// vm/semantics implements these three.
Ref<String> to_string_slow(const Value& slot);
Value to_number_slow(const Value& slot);
bool truth_slow(const Value& slot);

inline Ref<String> to_string(const Value& slot) {
  return slot.is_string() ? Ref<String>(slot.as_string()) : to_string_slow(slot);
}
// An Int, a UInt or a Num.
inline Value to_number(const Value& slot) { return slot.is_number() ? slot : to_number_slow(slot); }
inline std::int64_t to_int(const Value& slot) { return slot.is_int() ? slot.as_int() : number_to_int(to_number(slot)); }
inline std::uint64_t to_uint(const Value& slot) { return number_to_uint(to_number(slot)); }
inline double to_double(const Value& slot) { return number_to_double(to_number(slot)); }

inline bool string_truth(const String& text) { return text.size() > 1 || (text.size() == 1 && text.data()[0] != '0'); }

[[gnu::always_inline]] inline bool truth(const Value& slot) {
  const Value& value = peek(slot);
  if (value.tag() <= Tag::UInt) return value.tag() >= Tag::Bool && value.as_int() != 0;
  if (value.is_string() ? value.as_string().size() > 1 : value.is_reference() && !value.referent().blessed_into)
    return true;
  return truth_slow(slot);
}

// For names and messages, which C++ keeps in UTF-8.
std::string to_utf8(const Value& slot);
// For system calls and digests: a byte to a character. Fails with "Wide character in ..." if one is above 255.
Ref<String> to_bytes(const Value& slot);

// A value's characters, without allocating for a number. It keeps them alive.
class Text {
 public:
  explicit Text(const Value& slot) {
    const Value& value = peek(slot);
    if (value.is_number()) {
      view_.bytes = format_number(value, digits_.data());
      return;
    }
    owner_ = value.is_string() ? Ref<String>(value.as_string()) : to_string_slow(slot);
    view_ = owner_->text();
  }
  Text(const Text&) = delete;
  Text& operator=(const Text&) = delete;

  operator TextView() const { return view_; }
  std::string_view bytes() const { return view_.bytes; }
  Encoding encoding() const { return view_.encoding; }
  bool is_utf8() const { return view_.is_utf8(); }

 private:
  TextView view_;
  Ref<String> owner_;
  std::array<char, number_text_size> digits_;
};

// These take plain values and ignore overloading.
bool looks_like_number(const Value& value);
std::string_view reference_type(const Referent& target);  // "HASH", "REF", "REGEXP"...
Ref<String> address_string(const Value& reference);       // "Class=HASH(0x...)"
Value ref_of(const Value& value);                         // Perl's `ref`.

void bless(Referent& target, Stash& package);

}  // namespace skein
