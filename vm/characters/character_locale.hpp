// How the machine finds the locale that `use locale` has it follow, which belongs to the runtime.
#pragma once

#include <langinfo.h>

#include <clocale>

#include "vm/object/pragmas.hpp"
#include "vm/object/realm.hpp"

namespace skein {

namespace hint {
constexpr std::uint32_t partial_locale = 0x10;  // $^H{locale} has a bit for each category that is followed.
}

// One for each machine: see Heap::state.
struct CharacterLocale : Object {
  locale_t (*current)() = nullptr;  // While it is null, the locale is "C".
  bool is_ever_used = false;        // Until some code says `use locale`, nothing need look at its pragmas.
};

inline bool is_locale_ever_used() { return realm().state<CharacterLocale>().is_ever_used; }

// `category` is LC_NUMERIC or the like.
bool follows_locale(const Pragmas& pragmas, int category);
bool running_code_follows_locale(int category);
// `use locale ':not_characters'`, which asks for Unicode's rules.
bool leaves_characters_to_unicode(const Pragmas& pragmas);

// Null for "C".
inline locale_t chosen_locale() {
  const auto current = realm().state<CharacterLocale>().current;
  return current ? current() : nullptr;
}

// These are about its characters.
std::string_view character_locale_name();
bool is_utf8_locale();
bool is_turkic_utf8_locale();  // There, i and I are not each other's cases.
constexpr std::uint64_t dotted_capital_i = 0x130, dotless_i = 0x131;

}  // namespace skein
