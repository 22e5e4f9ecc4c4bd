// \b{gcb}, \b{wb} and \b{sb}: the boundaries of Unicode's text segmentation (UAX #29), as Perl tailors them; and
// \b{lb}, the places where a line may be broken (UAX #14).
#pragma once

#include "vm/regex/syntax/tree.hpp"
#include "vm/text/string.hpp"

namespace skein::regex {

// `offset` is in bytes. Empty text has no boundaries.
bool is_boundary(Segment segment, TextView text, std::size_t offset);

}  // namespace skein::regex
