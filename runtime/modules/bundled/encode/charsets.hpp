// The legacy encodings that charsets.def lists. Nearly all come from the C library's iconv.
#pragma once

#include "runtime/modules/bundled/encode/conversion.hpp"

namespace skein::encode {

// The module that brings an encoding: Encode itself, Encode::Byte, Encode::CN and so on.
enum class CharsetModule : std::uint8_t { Core, Byte, CN, EBCDIC, JP, KR, Symbol, TW };

// Makes that module's encodings known to Encode.
void define_charsets(CharsetModule module);

// Both take an object of class Encode::XS.
std::string_view charset_name(const Value& object);
Codec& charset_codec(const Value& object);

}  // namespace skein::encode
