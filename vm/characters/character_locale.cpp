#include "vm/characters/character_locale.hpp"

#include <cwctype>

#include "vm/object/convert.hpp"
#include "vm/object/errors.hpp"
#include "vm/release/release.hpp"

namespace skein {
namespace {

// Zero for all of them.
std::uint64_t parts_of(const Pragmas& pragmas) {
  const Value parts = pragmas.entry("locale");
  return parts.is_defined() ? to_uint(parts) : 0;
}

bool is_partial(const Pragmas& pragmas) {
  if (!is_in_force(Change::AsciiHintBit)) return !pragmas.has(hint::locale) && pragmas.has(hint::partial_locale);
  return pragmas.has(hint::locale) && parts_of(pragmas) != 0;
}

bool has_part(const Pragmas& pragmas, int bit) { return is_partial(pragmas) && (parts_of(pragmas) >> bit & 1); }

}  // namespace

bool follows_locale(const Pragmas& pragmas, int category) {
  if (!pragmas.has(hint::locale | hint::partial_locale)) return false;
  return is_partial(pragmas) ? has_part(pragmas, category + 1) : pragmas.has(hint::locale);
}

bool running_code_follows_locale(int category) {
  return is_locale_ever_used() && follows_locale(current_site().pragmas, category);
}

bool leaves_characters_to_unicode(const Pragmas& pragmas) { return has_part(pragmas, 0); }

std::string_view character_locale_name() {
  const locale_t locale = chosen_locale();
  return locale ? ::nl_langinfo_l(_NL_LOCALE_NAME(LC_CTYPE), locale) : "C";
}

bool is_utf8_locale() {
  const locale_t locale = chosen_locale();
  return locale && std::string_view(::nl_langinfo_l(CODESET, locale)) == "UTF-8";
}

bool is_turkic_utf8_locale() { return is_utf8_locale() && ::towupper_l('i', chosen_locale()) == dotted_capital_i; }

char decimal_point() {
  if (!running_heap || !running_code_follows_locale(LC_NUMERIC) || !chosen_locale()) return '.';
  const std::string_view point = ::nl_langinfo_l(RADIXCHAR, chosen_locale());
  if (point.size() != 1) fail("A locale whose decimal point is not one byte is not supported under \"use locale\"");
  return point[0];
}

}  // namespace skein
