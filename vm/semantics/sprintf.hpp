// Perl's sprintf.
#pragma once

#include "vm/object/value.hpp"

namespace skein {

// Appends the formatted text. The first value is the format; with no values at all it appends nothing.
// It converts and warns in the name of the running op, so it may run Perl: the values must stay where they are, and
// Perl code must not be able to reach the string being built.
void format_into(StringBuilder& out, Values format_and_arguments);

}  // namespace skein
