// The characters that have a Unicode property, from ICU, up to the version of Unicode of the library's release.
#pragma once

#include <optional>
#include <string_view>

#include "vm/regex/syntax/code_set.hpp"

namespace skein::regex {

// Names are matched loosely. Nothing if there is no such property or value. "Age" counts earlier versions in.
std::optional<CodeSet> unicode_table(std::string_view property, std::string_view value);

}  // namespace skein::regex
