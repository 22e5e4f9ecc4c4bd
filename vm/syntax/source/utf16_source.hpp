// Source files in UTF-16, which perl knows by their byte order mark, or by a start of two ASCII characters.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace skein {

// The same text in UTF-8, without the mark. Nothing if it is not in UTF-16. Fails if it is malformed.
std::optional<std::string> decode_utf16_source(std::string_view text);

}  // namespace skein
