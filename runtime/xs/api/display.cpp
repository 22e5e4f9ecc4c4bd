// Strings as they are shown in messages and dumps.
#include <cstring>

#include "runtime/xs/api/buffers.hpp"
#include "vm/base/ascii.hpp"
#include "vm/base/utf8.hpp"
#include "vm/object/convert.hpp"
#include "xs_functions.hpp"

namespace skein::xs {
namespace {

std::string letter_escape(std::uint64_t character) {
  constexpr std::string_view controls = "\n\r\t\f\v\a\\", letters = "nrtfva\\";
  const std::size_t found = character < 128 ? controls.find(static_cast<char>(character)) : controls.npos;
  return found == controls.npos ? "" : std::string{'\\', letters[found]};
}

bool is_printable(std::uint64_t character) { return character >= ' ' && character <= '~'; }

std::string escaped(std::uint64_t character, bool precedes_digit, bool is_unicode, U32 flags) {
  if (character > 255 || flags & PERL_PV_ESCAPE_ALL ||
      (character > 127 && (is_unicode || flags & PERL_PV_ESCAPE_NONASCII)))
    return "\\x{" + std::string(character < 16 ? "0" : "") + hex_digits(character) + "}";
  if (flags & PERL_PV_ESCAPE_NOBACKSLASH) return {static_cast<char>(character)};
  if (character == '"' && flags & PERL_PV_ESCAPE_QUOTE) return "\\\"";
  if (std::string letter = letter_escape(character); !letter.empty() && character != '\a') return letter;
  if (is_printable(character)) return {static_cast<char>(character)};
  std::array<char, 8> octal{};
  std::snprintf(octal.data(), octal.size(), precedes_digit ? "\\%03o" : "\\%o", static_cast<unsigned>(character));
  return octal.data();
}

}  // namespace

XS_API char* pv_escape(SV* into, const char* bytes, STRLEN size, STRLEN most, STRLEN* used, U32 flags) {
  const std::string_view text(bytes, size);
  const bool is_unicode = flags & PERL_PV_ESCAPE_UNI || (flags & PERL_PV_ESCAPE_UNI_DETECT && utf8::is_valid(text));
  std::string shown;
  std::size_t done = 0;
  for (std::size_t at = 0; at < size; done = at) {
    const std::uint64_t character = is_unicode ? utf8::decode(text, at) : static_cast<U8>(text[at++]);
    const std::string piece = escaped(character, at < size && text[at] >= '0' && text[at] <= '9', is_unicode, flags);
    if (most > 0 && shown.size() + piece.size() > most) break;
    shown += piece;
  }
  if (used) *used = done;
  if (!(flags & PERL_PV_ESCAPE_NOCLEAR)) sv_setpvn(into, "", 0);
  sv_catpvn_flags(into, shown.data(), shown.size(), 0);
  return skein_buffer(into);
}

XS_API char* pv_pretty(SV* into, const char* bytes, STRLEN size, STRLEN most, const char* start_colour,
                       const char* end_colour, U32 flags) {
  const bool is_quoted = flags & PERL_PV_PRETTY_QUOTE, is_bracketed = flags & PERL_PV_PRETTY_LTGT;
  if (!(flags & PERL_PV_PRETTY_NOCLEAR)) sv_setpvn(into, "", 0);
  for (const char* piece : {is_quoted ? "\"" : is_bracketed ? "<" : "", start_colour}) sv_catpv_flags(into, piece, 0);
  STRLEN used = 0;
  pv_escape(into, bytes, size, most, &used, flags | PERL_PV_ESCAPE_NOCLEAR);
  const char* ellipsis = flags & PERL_PV_PRETTY_ELLIPSES && used < size ? "..." : "";
  for (const char* piece : {end_colour, is_quoted ? "\"" : is_bracketed ? ">" : "", ellipsis})
    sv_catpv_flags(into, piece, 0);
  return skein_buffer(into);
}

XS_API char* pv_display(SV* into, const char* bytes, STRLEN size, STRLEN capacity, STRLEN most) {
  pv_pretty(into, bytes, size, most, nullptr, nullptr, PERL_PV_PRETTY_DUMP);
  if (capacity > size && bytes[size] == '\0') sv_catpv_flags(into, "\\0", 0);
  return skein_buffer(into);
}

XS_API char* pv_uni_display(SV* into, const U8* bytes, STRLEN size, STRLEN most, UV flags) {
  const std::string_view text(reinterpret_cast<const char*>(bytes), size);
  std::string shown;
  std::size_t at = 0;
  while (at < size && (most == 0 || shown.size() < most)) {
    const std::uint64_t character = utf8::decode(text, at);
    const std::string letter = flags & UNI_DISPLAY_BACKSLASH ? letter_escape(character) : "";
    shown += !letter.empty()                                          ? letter
             : flags & UNI_DISPLAY_ISPRINT && is_printable(character) ? std::string{static_cast<char>(character)}
                                                                      : "\\x{" + hex_digits(character) + "}";
  }
  set_text(scalar_for(into, "a string"), at < size ? shown + "..." : shown, Encoding::Bytes);
  return skein_buffer(into);
}

XS_API char* sv_uni_display(SV* into, SV* sv, STRLEN most, UV flags) {
  const Ref<String> text = to_string(value_of(sv));
  return pv_uni_display(into, reinterpret_cast<const U8*>(text->data()), text->size(), most, flags);
}

}  // namespace skein::xs
