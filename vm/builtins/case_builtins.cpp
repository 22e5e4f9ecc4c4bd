// lc, uc, lcfirst, ucfirst, fc and quotemeta. They follow Unicode's rules for a UTF-8 string, or for any string under
// `use feature 'unicode_strings'`; otherwise only ASCII characters have a case or count as word characters.
#include <algorithm>

#include "vm/builtins/text_builtins.hpp"
#include "vm/exec/binding.hpp"
#include "vm/value/characters.hpp"
#include "vm/value/utf8.hpp"

namespace skein {
namespace {

using unicode::Case;

enum class Extent : std::uint8_t { First, All };

bool follows_unicode_rules(const String& string) {
  if (string.is_ascii()) return false;
  const Pragmas& pragmas = current_site().pragmas;
  return !pragmas.has(hint::bytes) && (string.is_utf8() || pragmas.has(Feature::UnicodeStrings));
}

std::uint64_t next_character(const String& string, std::size_t& at) {
  return string.is_utf8() ? utf8::decode(string.view(), at) : static_cast<unsigned char>(string.data()[at++]);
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

Ref<String> map_unicode(const String& string, Case wanted, Extent extent) {
  // The iota subscript becomes a letter in upper case, so it has to move behind the marks that follow it.
  constexpr std::uint64_t iota_subscript = 0x345, capital_iota = 0x399;
  bool owes_iota = false;

  StringBuilder out(string.size(), string.encoding());
  std::size_t at = 0;
  while (at < string.size() && (extent == Extent::All || at == 0)) {
    const std::uint64_t character = next_character(string, at);
    if (owes_iota && !unicode::is_mark(character)) {
      out.append_character(capital_iota);
      owes_iota = false;
    }
    if (wanted == Case::Upper && character == iota_subscript && !owes_iota) {
      owes_iota = true;
      continue;
    }
    warn_if_caseless(character);
    for (const std::uint64_t mapped : unicode::map_case(wanted, character)) out.append_character(mapped);
  }
  if (owes_iota) out.append_character(capital_iota);
  out.append(TextView{string.view().substr(at), string.encoding()});
  return out.finish();
}

template <Case Wanted, Extent Changed>
void change_case(Call& call) {
  const Ref<String> string = to_string(call[0]);
  if (follows_unicode_rules(*string)) return call.give(map_unicode(*string, Wanted, Changed));
  Ref<String> result = String::make(string->view(), visible_encoding(string->encoding()));
  char* bytes = result->writable_data();
  const std::size_t size = Changed == Extent::All ? result->size() : std::min<std::size_t>(result->size(), 1);
  std::transform(bytes, bytes + size, bytes, map_ascii<Wanted>);
  call.give(std::move(result));
}

void quotemeta(Call& call) {
  const Ref<String> string = to_string(call[0]);
  StringBuilder out(string->size() + 8, visible_encoding(string->encoding()));
  const bool is_unicode = follows_unicode_rules(*string);
  for (std::size_t at = 0; at < string->size();) {
    const std::size_t start = at;
    const std::uint64_t character =
        is_unicode ? next_character(*string, at) : static_cast<unsigned char>(string->data()[at++]);
    if ((character >= 0x80 && !is_unicode) || unicode::needs_quoting(character)) out.append(1, '\\');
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
