#include "vm/regex/syntax/locale_classes.hpp"

#include <cctype>

#include "vm/characters/character_locale.hpp"

namespace skein::regex {
namespace {

bool is_member(NamedClass name, int byte, locale_t locale) {
  using enum NamedClass;
  switch (name) {
    case Alpha: return ::isalpha_l(byte, locale);
    case Alnum:
    case Word: return ::isalnum_l(byte, locale);
    case Blank: return ::isblank_l(byte, locale);
    case Control: return ::iscntrl_l(byte, locale);
    case Graph: return ::isgraph_l(byte, locale);
    case Lower: return ::islower_l(byte, locale);
    case Print: return ::isprint_l(byte, locale);
    case Punct: return ::ispunct_l(byte, locale);
    case Space: return ::isspace_l(byte, locale);
    case Upper: return ::isupper_l(byte, locale);
    case Cased: return ::islower_l(byte, locale) || ::isupper_l(byte, locale);
    default: return false;
  }
}

}  // namespace

CodeSet locale_members(NamedClass name) {
  CodeSet members = ascii_members(name);
  if (const locale_t locale = chosen_locale())
    for (CodePoint byte = 0x80; byte <= last_latin1; ++byte)
      if (is_member(name, static_cast<int>(byte), locale)) members.add(byte);
  return members;
}

}  // namespace skein::regex
