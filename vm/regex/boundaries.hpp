// \b{gcb}, \b{wb} and \b{sb}: the boundaries of Unicode's text segmentation (UAX #29), as Perl tailors them.
#pragma once

#include "vm/value/string.hpp"

namespace skein::regex {

enum class Segment : std::uint8_t { Grapheme, Word, Sentence };

// `offset` is in bytes. Empty text has no boundaries.
bool is_boundary(Segment segment, TextView text, std::size_t offset);

}  // namespace skein::regex
