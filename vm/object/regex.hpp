// What Perl code can hold of a pattern or a tr///. vm/matching implements these.
#pragma once

#include "vm/object/value.hpp"

namespace skein {

struct PatternFlags {
  enum class Charset : std::uint8_t { Depends, Unicode, Ascii, AsciiStrict, Locale };  // d u a aa l

  bool multiline = false;      // m
  bool single_line = false;    // s
  bool ignore_case = false;    // i
  bool extended = false;       // x
  bool extended_more = false;  // xx
  bool no_capture = false;     // n
  bool keep_copy = false;      // p
  Charset charset = Charset::Depends;

  bool operator==(const PatternFlags&) const = default;
};

// A compiled pattern. `qr//` makes a reference, blessed into Regexp, to a scalar whose value has the tag Regex.
class Regex : public Object {
 public:
  virtual Ref<String> source() const = 0;     // As it was written.
  virtual Ref<String> to_string() const = 0;  // "(?^i:source)"
  virtual PatternFlags flags() const = 0;
};

// The pattern that a value is or refers to, or null.
Regex* regex_of(const Value& plain);

// tr///, with its escapes already read.
class Transliteration : public Object {
 public:
  struct Range {
    std::uint64_t first, last;
  };
  struct Mode {
    bool complement = false, remove = false, squeeze = false, returns_copy = false;  // c d s r
  };
  static Ref<Transliteration> compile(std::span<const Range> search, std::span<const Range> replacement, Mode mode);

  virtual bool changes_subject() const = 0;  // False if it only counts, or has the r flag.
  virtual Value apply(Value& subject) = 0;   // Gives the value of the tr///.
};

}  // namespace skein
