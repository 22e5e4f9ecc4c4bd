// What runs behind Skein's two additions to the language: `$*name`, and `my *name`.
#pragma once

#include "vm/exec/continuation.hpp"

namespace skein {

inline bool is_dynamic_name(std::string_view name_with_sigil) {
  return name_with_sigil.size() > 2 && name_with_sigil[1] == '*';
}

// The lexical scalar that holds a reference to the glob of `my *name`. No program can spell it.
constexpr std::string_view glob_holder_prefix = "$<glob>";

// Those that the running code can see, innermost first.
Scope visible_dynamic_variables();

void install_dynamic_variables();

}  // namespace skein
