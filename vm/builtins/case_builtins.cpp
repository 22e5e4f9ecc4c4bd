// lc, uc, lcfirst, ucfirst, fc and quotemeta. They follow Unicode's rules for a UTF-8 string, or for any string under
// `use feature 'unicode_strings'`; otherwise only ASCII characters have a case or count as word characters.
// Under `use locale`, a locale that is not UTF-8 decides for the characters below 256.

#include <algorithm>
#include <cctype>

#include "vm/base/utf8.hpp"
#include "vm/builtins/text_builtins.hpp"
#include "vm/characters/character_locale.hpp"
#include "vm/characters/characters.hpp"
#include "vm/exec/binding.hpp"
#include "vm/exec/machine.hpp"
#include "vm/text/long_text.hpp"
#include "vm/text/next_character.hpp"

namespace skein {
namespace {

using unicode::Case;

enum class Extent : std::uint8_t { First, All };

enum class Rules : std::uint8_t { Ascii, Unicode, Locale, Turkic };

Rules rules_for(const String& string) {
  if (string.is_ascii() && !is_locale_ever_used()) return Rules::Ascii;
  const Pragmas& pragmas = current_site().pragmas;
  if (pragmas.has(hint::bytes)) return Rules::Ascii;
  if (follows_locale(pragmas, LC_CTYPE))
    return !is_utf8_locale() ? Rules::Locale : is_turkic_utf8_locale() ? Rules::Turkic : Rules::Unicode;
  const bool is_unicode =
      string.is_utf8() || pragmas.has(Feature::UnicodeStrings) || leaves_characters_to_unicode(pragmas);
  return is_unicode && !string.is_ascii() ? Rules::Unicode : Rules::Ascii;
}

unicode::CaseMapping map_turkic(Case wanted, std::uint64_t character) {
  const bool lowers = wanted == Case::Lower || wanted == Case::Fold;
  if (character == (lowers ? 'I' : 'i')) return {{lowers ? dotless_i : dotted_capital_i}, 1};
  if (lowers && character == dotted_capital_i) return {{'i'}, 1};
  return unicode::map_case(wanted, character);
}

// No mapping may cross from Unicode's characters to the locale's.
unicode::CaseMapping map_in_locale(Case wanted, std::uint64_t character) {
  if (character > 0xFF) {
    const unicode::CaseMapping mapping = unicode::map_case(wanted, character);
    if (std::ranges::all_of(mapping, [](std::uint64_t mapped) { return mapped > 0xFF; })) return mapping;
    // The sharp s and the ligature of long s and t have substitutes that do not cross.
    constexpr std::uint64_t long_s = 0x17F, capital_sharp_s = 0x1E9E, long_s_t = 0xFB05, s_t = 0xFB06;
    if (wanted == Case::Fold && character == capital_sharp_s) return {{long_s, long_s}, 2};
    return {{wanted == Case::Fold && character == long_s_t ? s_t : character}, 1};
  }
  const locale_t locale = chosen_locale();
  if (!locale) return character < 0x80 ? unicode::map_case(wanted, character) : unicode::CaseMapping{{character}, 1};
  const auto convert = wanted == Case::Lower || wanted == Case::Fold ? ::tolower_l : ::toupper_l;
  return {{static_cast<std::uint64_t>(convert(static_cast<int>(character), locale))}, 1};
}

template <Case Wanted>
char map_ascii(char byte) {
  constexpr char first_changed = Wanted == Case::Lower || Wanted == Case::Fold ? 'A' : 'a';
  return static_cast<unsigned char>(byte - first_changed) < 26 ? static_cast<char>(byte ^ 0x20) : byte;
}

void warn_if_caseless(std::uint64_t character) {
  const bool is_surrogate = unicode::is_surrogate(character);
  if (!is_surrogate && character <= unicode::last_code_point) return;
  const std::string start = "Operation \"" + current_operation() + "\" returns its argument for ";
  if (is_surrogate) warn_by_default(Warning::Surrogate, start + "UTF-16 surrogate " + unicode::notation(character));
  else warn_by_default(Warning::NonUnicode, start + "non-Unicode code point 0x" + unicode::hexadecimal(character));
}

Ref<String> map_unicode(const String& string, Case wanted, Extent extent, Rules rules) {
  // The iota subscript becomes a letter in upper case, so it has to move behind the marks that follow it.
  constexpr std::uint64_t iota_subscript = 0x345, capital_iota = 0x399;
  bool owes_iota = false;

  StringBuilder out(string.size(), string.encoding());
  std::size_t at = 0;
  for (Pace pace; at < string.size() && (extent == Extent::All || at == 0); pace.step()) {
    if (const char byte = string.data()[at]; !(byte & 0x80) && !owes_iota && rules == Rules::Unicode) {
      *out.extend(1) =
          wanted == Case::Lower || wanted == Case::Fold ? map_ascii<Case::Lower>(byte) : map_ascii<Case::Upper>(byte);
      ++at;
      continue;
    }
    const std::uint64_t character = next_character(string.text(), at);
    if (owes_iota && !unicode::is_mark(character)) {
      out.append_character(capital_iota);
      owes_iota = false;
    }
    if (wanted == Case::Upper && character == iota_subscript && !owes_iota) {
      owes_iota = true;
      continue;
    }
    warn_if_caseless(character);
    const auto map = rules == Rules::Locale ? map_in_locale : rules == Rules::Turkic ? map_turkic : unicode::map_case;
    for (const std::uint64_t mapped : map(wanted, character)) out.append_character(mapped);
  }
  if (owes_iota) out.append_character(capital_iota);
  out.append(TextView{string.view().substr(at), string.encoding()});
  return out.finish();
}

template <Case Wanted, Extent Changed>
void change_case(Call& call) {
  const Ref<String> string = to_string(call[0]);
  if (const Rules rules = rules_for(*string); rules != Rules::Ascii)
    return call.give(map_unicode(*string, Wanted, Changed, rules));
  Ref<String> result = copy_long({string->view(), visible_encoding(string->encoding())});
  char* bytes = result->writable_data();
  const std::size_t size = Changed == Extent::All ? result->size() : std::min<std::size_t>(result->size(), 1);
  const auto change = [bytes](std::size_t start, std::size_t end) {
    std::transform(bytes + start, bytes + end, bytes + start, map_ascii<Wanted>);
  };
  size <= undivided_work ? change(0, size) : in_pieces<8>(size, change);
  call.give(std::move(result));
}

void quotemeta(Call& call) {
  const Ref<String> string = to_string(call[0]);
  StringBuilder out(string->size() + 8, visible_encoding(string->encoding()));
  const bool is_unicode = rules_for(*string) != Rules::Ascii;
  // Any locale may have a use for the upper half of Latin-1.
  const bool quotes_latin1 = !is_unicode || running_code_follows_locale(LC_CTYPE);
  Pace pace;
  for (std::size_t at = 0; at < string->size(); pace.step()) {
    const std::size_t start = at;
    const std::uint64_t character =
        is_unicode ? next_character(string->text(), at) : static_cast<unsigned char>(string->data()[at++]);
    if ((character >= 0x80 && character <= 0xFF && quotes_latin1) || unicode::needs_quoting(character))
      out.append(1, '\\');
    out.append_raw(string->view().substr(start, at - start));
  }
  call.give(out.finish());
}

}  // namespace

void install_case_builtins() {
  Package builtins = Package::builtins();
  builtins.define_native("lc", change_case<Case::Lower, Extent::All>);
  builtins.define_native("uc", change_case<Case::Upper, Extent::All>);
  builtins.define_native("fc", change_case<Case::Fold, Extent::All>);
  builtins.define_native("lcfirst", change_case<Case::Lower, Extent::First>);
  builtins.define_native("ucfirst", change_case<Case::Title, Extent::First>);
  builtins.define_native("quotemeta", quotemeta);
}

}  // namespace skein
