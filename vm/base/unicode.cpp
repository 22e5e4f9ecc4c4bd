// Unicode's data: Latin-1 is worked out here, so that most programs never load ICU; the rest is asked of ICU.
#include "vm/base/unicode.hpp"

#define U_SHOW_CPLUSPLUS_API 0
#define U_SHOW_CPLUSPLUS_HEADER_API 0
#include <unicode/stringoptions.h>
#include <unicode/ucasemap.h>
#include <unicode/uchar.h>
#include <unicode/ustring.h>
#include <unicode/utf16.h>

#include <charconv>

#include "vm/base/ascii.hpp"
#include "vm/base/heap.hpp"
#include "vm/base/shared_library.hpp"

namespace skein::unicode {
namespace {

struct Icu : Object {
  ~Icu() override {
    if (title_map) ucasemap_close(title_map);
  }

  SharedLibrary library{"libicuuc.so." U_ICU_VERSION_SHORT};
  SKEIN_IMPORT(library, u_charFromName);
  SKEIN_IMPORT(library, u_charType);
  SKEIN_IMPORT(library, u_hasBinaryProperty);
  SKEIN_IMPORT(library, u_strFoldCase);
  SKEIN_IMPORT(library, u_strToLower);
  SKEIN_IMPORT(library, u_strToUpper);
  SKEIN_IMPORT(library, ucasemap_close);
  SKEIN_IMPORT(library, ucasemap_open);
  SKEIN_IMPORT(library, ucasemap_toTitle);
  UCaseMap* title_map = nullptr;  // Opened on first use.
};

Icu& icu() { return heap().state<Icu>(); }

constexpr std::uint64_t micro_sign = 0xB5, sharp_s = 0xDF, y_with_diaeresis = 0xFF;
constexpr std::uint64_t case_bit = 0x20;

bool is_latin1_capital(std::uint64_t character) {
  return (character >= 'A' && character <= 'Z') || (character >= 0xC0 && character <= 0xDE && character != 0xD7);
}

bool is_latin1_letter(std::uint64_t character) {
  return is_latin1_capital(character & ~case_bit) || character == 0xAA || character == micro_sign ||
         character == 0xBA || character == sharp_s || character == y_with_diaeresis;
}

std::uint64_t map_latin1(Case wanted, std::uint64_t character) {
  if (wanted == Case::Fold && character == micro_sign) return 0x3BC;
  if (wanted == Case::Lower || wanted == Case::Fold)
    return is_latin1_capital(character) ? character | case_bit : character;
  if (character == micro_sign) return 0x39C;
  if (character == y_with_diaeresis) return 0x178;
  return is_latin1_capital(character & ~case_bit) ? character & ~case_bit : character;
}

CaseMapping map_with_icu(Case wanted, std::uint64_t character) {
  std::array<UChar, 2> source{};
  std::int32_t source_size = 0;
  U16_APPEND_UNSAFE(source, source_size, character);

  constexpr std::int32_t room = 8;
  std::array<UChar, room> units{};
  std::int32_t size = 0;
  UErrorCode status = U_ZERO_ERROR;
  Icu& api = icu();
  switch (wanted) {
    case Case::Lower: size = api.u_strToLower(units.data(), room, source.data(), source_size, "", &status); break;
    case Case::Upper: size = api.u_strToUpper(units.data(), room, source.data(), source_size, "", &status); break;
    case Case::Fold: size = api.u_strFoldCase(units.data(), room, source.data(), source_size, 0, &status); break;
    case Case::Title:
      if (!api.title_map)
        api.title_map = api.ucasemap_open("", U_TITLECASE_WHOLE_STRING | U_TITLECASE_NO_BREAK_ADJUSTMENT, &status);
      size = api.ucasemap_toTitle(api.title_map, units.data(), room, source.data(), source_size, &status);
      break;
  }
  if (U_FAILURE(status)) return {{character}, 1};

  CaseMapping mapping;
  for (std::int32_t at = 0; at < size && mapping.size < mapping.characters.size();) {
    UChar32 mapped = 0;
    U16_NEXT_UNSAFE(units, at, mapped);
    mapping.characters[mapping.size++] = static_cast<std::uint64_t>(mapped);
  }
  return mapping;
}

bool has_property(std::uint64_t character, UProperty property) {
  return character <= last_code_point && icu().u_hasBinaryProperty(static_cast<UChar32>(character), property);
}

std::optional<std::uint64_t> character_with_alias(std::string_view name) {
  struct Aliases {
    std::uint32_t character;
    const char* names;
  };
  static constexpr Aliases table[] = {
#define ALIASES(character, names) {character, "," names ","},
#include "vm/base/unicode_aliases.def"
#undef ALIASES
  };
  if (name.find(',') != name.npos) return std::nullopt;
  const std::string wanted = "," + std::string(name) + ",";
  for (const Aliases& aliases : table)
    if (std::string_view(aliases.names).find(wanted) != std::string_view::npos) return aliases.character;
  return std::nullopt;
}

// VS1 to VS256.
std::optional<std::uint64_t> variation_selector(std::string_view name) {
  if (!name.starts_with("VS") || name.starts_with("VS0")) return std::nullopt;
  unsigned number = 0;
  const auto parsed = std::from_chars(name.begin() + 2, name.end(), number);
  if (parsed.ptr != name.end() || number < 1 || number > 256) return std::nullopt;
  return number <= 16 ? 0xFE00 + (number - 1) : 0xE0100 + (number - 17);
}

}  // namespace

CaseMapping map_case(Case wanted, std::uint64_t character) {
  if (character == sharp_s && wanted != Case::Lower)
    return {{wanted == Case::Fold ? U's' : U'S', wanted == Case::Upper ? U'S' : U's'}, 2};
  if (character <= 0xFF) return {{map_latin1(wanted, character)}, 1};
  if (character > last_code_point || is_surrogate(character)) return {{character}, 1};
  return map_with_icu(wanted, character);
}

bool is_word(std::uint64_t character) {
  if (character <= 0xFF)
    return is_latin1_letter(character) || (character >= '0' && character <= '9') || character == '_';
  if (character > last_code_point) return false;
  const std::uint32_t category = U_MASK(icu().u_charType(static_cast<UChar32>(character)));
  return (category & (U_GC_M_MASK | U_GC_ND_MASK | U_GC_PC_MASK)) || has_property(character, UCHAR_ALPHABETIC) ||
         has_property(character, UCHAR_JOIN_CONTROL);
}

bool is_mark(std::uint64_t character) {
  if (character <= 0xFF || character > last_code_point) return false;
  return U_MASK(icu().u_charType(static_cast<UChar32>(character))) & U_GC_M_MASK;
}

bool is_identifier_start(std::uint64_t character) {
  if (character <= 0xFF) return is_latin1_letter(character) || character == '_';
  return has_property(character, UCHAR_XID_START) && is_word(character);
}

bool is_identifier_continue(std::uint64_t character) {
  return is_word(character) && (character <= 0xFF || has_property(character, UCHAR_XID_CONTINUE));
}

bool is_space(std::uint64_t character) {
  if (character > 0xFF) return has_property(character, UCHAR_WHITE_SPACE);
  return (character >= '\t' && character <= '\r') || character == ' ' || character == 0x85 || character == 0xA0;
}

bool needs_quoting(std::uint64_t character) {
  if (character < 0x80) return !is_word(character);
  if (character <= 0xFF) {
    constexpr std::string_view quoted_signs = "\xA9\xAB\xAC\xAD\xAE\xB0\xB1\xB6\xBB\xBF\xD7\xF7";
    return character <= 0xA7 || quoted_signs.find(static_cast<char>(character)) != quoted_signs.npos;
  }
  for (const UProperty property :
       {UCHAR_PATTERN_SYNTAX, UCHAR_PATTERN_WHITE_SPACE, UCHAR_WHITE_SPACE, UCHAR_DEFAULT_IGNORABLE_CODE_POINT})
    if (has_property(character, property)) return true;
  return false;
}

std::optional<std::uint64_t> character_named(std::string_view name) {
  // ICU ignores case, which Perl does not.
  if (name.empty() || name.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789 -()") != name.npos)
    return std::nullopt;
  if (const auto character = character_with_alias(name)) return character;
  if (const auto character = variation_selector(name)) return character;
  const std::string terminated(name);
  for (const UCharNameChoice choice : {U_UNICODE_CHAR_NAME, U_CHAR_NAME_ALIAS}) {
    UErrorCode status = U_ZERO_ERROR;
    const UChar32 character = icu().u_charFromName(choice, terminated.c_str(), &status);
    if (U_SUCCESS(status)) return character;
  }
  return std::nullopt;
}

std::string hexadecimal(std::uint64_t character) { return hex_digits(character, 4, Letters::Capital); }

std::string notation(std::uint64_t character) { return "U+" + hexadecimal(character); }

}  // namespace skein::unicode
