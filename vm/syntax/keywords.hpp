// Perl's reserved words, their prototypes, and the subs in package CORE that stand for them.
#pragma once

#include "vm/object/code.hpp"

namespace skein {

// Whatever features are in force.
bool is_reserved(std::string_view word);
// Undef if its syntax has none. Fails if there is no such keyword.
Value prototype_of_builtin(std::string_view name);

// Defines &CORE::lc and the rest.
void install_core_subs();
// The keyword that one of those stands for; empty for any other sub.
std::string_view keyword_behind(const Code& code);

}  // namespace skein
