// The names that a program has mentioned just once, which may be typing mistakes. Any second use, by the parser or by
// code that runs while the program is being compiled, takes a name off the list.
#pragma once

#include "vm/object/glob.hpp"

namespace skein {

// The parser has just made this glob, for the statement that it is reading.
void note_first_use(Glob& glob);
void note_later_use(const Glob& glob);
// As in perl 5.36, the list is looked at only under -w or after a `warnings` pragma that leaves "once" on.
void ask_for_single_uses();
// Call it once the program has been compiled.
void warn_of_single_uses();

}  // namespace skein
