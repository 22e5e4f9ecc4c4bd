// The addresses of pack's p and P. A string whose address has been packed is kept alive, and unpack follows only
// addresses that lie within such a string, so that no template can read memory that is freed or is not the script's.
#pragma once

#include <optional>
#include <string_view>

#include "vm/text/string.hpp"

namespace skein::packing {

// Good while something else holds the string, and for a while after.
const char* lend_address(String& string);

// The bytes from `address` through the NUL after the string that it is in. Nothing if that is no string that was lent.
std::optional<std::string_view> bytes_at(const char* address);

}  // namespace skein::packing
