// How the case builtins find the locale that `use locale` tells them to follow, which belongs to the runtime.
#pragma once

#include <clocale>

#include "vm/value/counted.hpp"

namespace skein {

// One for each machine: see Machine::state.
struct CharacterLocale : Object {
  locale_t (*current)() = nullptr;  // While it is null, the locale is "C".
};

}  // namespace skein
