// The named classes under /l, in a locale that is not UTF-8.
#pragma once

#include "vm/regex/syntax/named_classes.hpp"

namespace skein::regex {

// Those below 256.
CodeSet locale_members(NamedClass name);

}  // namespace skein::regex
