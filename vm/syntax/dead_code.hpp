// Perl drops a branch that a constant rules out before it applies `strict subs`. So code for another system may name
// constants that this one lacks: `if (IS_WINDOWS) { $job->wait(INFINITE) }`.
#pragma once

#include "vm/syntax/tree.hpp"

namespace skein {

// Takes Forbidden off the barewords in such branches. What compiles must not depend on whether constants are folded,
// so this finds them for itself, and changes nothing else.
void allow_barewords_in_dead_code(SubTree& tree);

}  // namespace skein
