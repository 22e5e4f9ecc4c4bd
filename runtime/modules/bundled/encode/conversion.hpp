// One call of `encode` or `decode`: its output so far, and what its CHECK argument says to do about bad input.
#pragma once

#include <string>

#include "vm/base/safepoint.hpp"
#include "vm/object/code.hpp"

namespace skein::encode {

// The bits of CHECK.
enum Check : unsigned {
  DieOnError = 0x1,
  WarnOnError = 0x2,
  ReturnOnError = 0x4,
  LeaveSource = 0x8,
  OnlyPragmaWarnings = 0x10,
  PerlEscapes = 0x100,
  HtmlEscapes = 0x200,
  XmlEscapes = 0x400,
  StopAtPartial = 0x800,
};

constexpr std::uint64_t replacement_character = 0xFFFD;

class Conversion {
 public:
  enum class Next : std::uint8_t { GoOn, Stop };

  // `check` is a number or a code reference.
  explicit Conversion(const Value& check);

  bool has(unsigned any_of) const { return flags_ & any_of; }
  // Whether the caller's variable is to be left with what was not converted.
  bool consumes_source() const { return flags_ && !has(LeaveSource); }

  // Dies or warns, if that was asked for.
  void report(const std::string& problem) const;
  // Each reports the problem, and unless the conversion is to stop, appends something in place of the bad input.
  Next unmappable(std::uint64_t character, std::string_view encoding, std::string_view substitute);
  Next malformed(std::string_view bytes, std::string_view encoding);

  // Copies the run of ASCII at `at` and steps past it. False if that reaches the end.
  bool copy_ascii(std::string_view bytes, std::size_t& at);

  std::string out;  // Bytes when encoding, UTF-8 when decoding.
  Pace pace;

 private:
  unsigned flags_ = 0;
  Ref<Code> handler_;
};

// An encoding. Both directions give how many bytes of the source they used.
class Codec {
 public:
  virtual ~Codec() = default;
  virtual std::size_t encode(const String& text, Conversion& conversion) = 0;
  virtual std::size_t decode(std::string_view bytes, Conversion& conversion) = 0;
};

// The whole of a call of the methods of these names. `source` is the caller's variable.
Value encode_with(Codec& codec, Scalar& source, const Value& check);
Value decode_with(Codec& codec, Scalar& source, const Value& check);

}  // namespace skein::encode
