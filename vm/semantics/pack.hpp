// Perl's pack and unpack. Both may run Perl, to convert a value or to warn.
#pragma once

#include "vm/object/list.hpp"

namespace skein {

Ref<String> pack(const String& pack_template, Values values);

enum class Unpacked : std::uint8_t { All, FirstOnly };
List unpack(const String& pack_template, String& data, Unpacked wanted = Unpacked::All);

}  // namespace skein
