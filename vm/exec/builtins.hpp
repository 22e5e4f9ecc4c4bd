// The builtins and special variables that look into the machine itself. Machine's constructor installs them.
#pragma once

#include "vm/value/code.hpp"

namespace skein {

void install_caller();
void install_failure_builtins();
void install_language_builtins();

// The native behind a named operator. For one that is not implemented, a native that says so.
Code& builtin_code(std::string_view name);

// Whether `reset` has been called in the running package since that Machine::match_once_round.
bool has_been_reset_since(std::uint32_t round);

// Calls DESTROY on every object that is left, as perl does when it exits.
void destroy_all_objects();

}  // namespace skein
