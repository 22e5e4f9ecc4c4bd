// Encode's two kinds of UTF-8.
#pragma once

#include "runtime/modules/bundled/encode/conversion.hpp"

namespace skein::encode {

class Utf8Codec final : public Codec {
 public:
  enum class Rules : std::uint8_t {
    Lax,     // "utf8": any code point that Perl can hold.
    Strict,  // "UTF-8": no surrogates, no noncharacters, nothing beyond Unicode.
  };
  explicit Utf8Codec(Rules rules) : rules_(rules) {}

  std::size_t encode(const String& text, Conversion& conversion) override;
  std::size_t decode(std::string_view bytes, Conversion& conversion) override;

 private:
  bool allows(std::uint64_t character) const;
  std::string_view name() const { return rules_ == Rules::Strict ? "UTF-8" : "utf8"; }

  Rules rules_;
};

}  // namespace skein::encode
