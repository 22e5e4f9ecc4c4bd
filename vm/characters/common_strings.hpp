// Strings that a program would otherwise make again and again. Being shared, they are also hashed only once, and are
// found among a hash's keys by their address.
#pragma once

#include <array>

#include "vm/object/realm.hpp"

namespace skein {

class CommonStrings : public Object {
 public:
  static constexpr std::size_t integer_count = 1024;

  static CommonStrings& get() { return realm().state<CommonStrings>(); }

  String& byte(char wanted) {
    Ref<String>& string = bytes_[static_cast<unsigned char>(wanted)];
    if (!string) [[unlikely]]
      string = String::make({&wanted, 1});
    return *string;
  }
  String& integer(std::size_t wanted) {
    Ref<String>& string = integers_[wanted];
    if (!string) [[unlikely]]
      string = String::make(std::to_string(wanted));
    return *string;
  }

  const Value array = "ARRAY", hash = "HASH";

 private:
  friend struct FieldOffsets;
  std::array<Ref<String>, 256> bytes_;
  std::array<Ref<String>, integer_count> integers_;
};

// A copy of part of a string.
inline Ref<String> piece_of(TextView text) {
  if (text.bytes.size() == 1 && !text.is_utf8()) return CommonStrings::get().byte(text.bytes[0]);
  return String::make(text);
}

}  // namespace skein
