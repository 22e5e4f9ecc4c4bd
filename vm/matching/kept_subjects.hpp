// Whether a match holds on to all of a large subject. $` and $' need that, but it makes the next change to the
// subject's variable copy it, so that a loop that matches and changes a buffer takes quadratic time.
#pragma once

#include "vm/text/string.hpp"

namespace skein::regex {

// The program has named $` or $'.
void keep_whole_subjects();

// For a match that the running op has just made.
bool must_keep_whole(const String& large_subject);

}  // namespace skein::regex
