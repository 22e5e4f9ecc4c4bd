// What the name in \p{...} stands for: all the forms in perluniprops.
#pragma once

#include <optional>
#include <string_view>

#include "vm/regex/syntax/code_set.hpp"

namespace skein::regex {

enum class Casing : std::uint8_t { Exact, Ignored };

// Nothing if neither Unicode nor Perl defines the name.
std::optional<CodeSet> standard_property(std::string_view name, Casing casing);

}  // namespace skein::regex
