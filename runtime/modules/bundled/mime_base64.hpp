// Base 64, which the digest modules also need.
#pragma once

#include <string>
#include <string_view>

namespace skein {

// With padding, on one line.
std::string to_base64(std::string_view bytes);

}  // namespace skein
