// Strings that many ops would otherwise make again and again. Each machine has its own: see Machine::state.
#pragma once

#include <array>

#include "vm/value/value.hpp"

namespace skein::op {

struct CommonStrings : Object {
  Value byte(char wanted) {
    Ref<String>& string = bytes[static_cast<unsigned char>(wanted)];
    if (!string) [[unlikely]]
      string = String::make({&wanted, 1});
    return Value::sharing(Tag::Str, *string);
  }

  std::array<Ref<String>, 256> bytes;
  const Value array = "ARRAY", hash = "HASH";
};

}  // namespace skein::op
