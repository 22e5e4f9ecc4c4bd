// How the case builtins and patterns find the locale that `use locale` has them follow, which belongs to the runtime.
#pragma once

#include <langinfo.h>

#include <clocale>

#include "vm/exec/machine.hpp"

namespace skein {

// One for each machine: see Machine::state.
struct CharacterLocale : Object {
  locale_t (*current)() = nullptr;  // While it is null, the locale is "C".
};

// Null for "C".
inline locale_t chosen_locale() {
  const auto current = machine().state<CharacterLocale>().current;
  return current ? current() : nullptr;
}

inline bool is_utf8_locale() {
  const locale_t locale = chosen_locale();
  return locale && std::string_view(::nl_langinfo_l(CODESET, locale)) == "UTF-8";
}

}  // namespace skein
