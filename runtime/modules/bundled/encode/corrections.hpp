// Where Encode's idea of an encoding differs from that of the library which converts it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>

namespace skein::encode {

struct Corrections {
  explicit Corrections(std::string_view encoding);
  bool touches_ascii() const;

  // An empty string, of UTF-8 or of bytes, means that there is no mapping.
  std::unordered_map<std::string, std::string> decoded;
  std::unordered_map<std::uint64_t, std::string> encoded;
};

}  // namespace skein::encode
