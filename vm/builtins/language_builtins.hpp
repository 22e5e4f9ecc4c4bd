// This folder is the named operators that need no op and no system call. vm/syntax/builtins.def has their arguments.
//
// The builtins and special variables that look into the machine itself.
#pragma once

#include "vm/object/code.hpp"

namespace skein {

void install_caller();
void install_language_builtins();

// Whether `reset` has been called in the running package since that Machine::match_once_round.
bool has_been_reset_since(std::uint32_t round);

}  // namespace skein
