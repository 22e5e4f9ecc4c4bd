// Unicode's data about characters. It comes from ICU, which is loaded the first time that a question is asked about a
// character above 255 or about a name. Any 64-bit code point may be passed; those beyond Unicode have no properties.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace skein::unicode {

constexpr std::uint64_t last_code_point = 0x10FFFF;

constexpr bool is_surrogate(std::uint64_t character) { return character >= 0xD800 && character <= 0xDFFF; }
constexpr bool is_noncharacter(std::uint64_t character) {
  return character <= last_code_point &&
         ((character & 0xFFFE) == 0xFFFE || (character >= 0xFDD0 && character <= 0xFDEF));
}

enum class Case : std::uint8_t { Lower, Upper, Title, Fold };

// The characters that one character turns into.
struct CaseMapping {
  std::array<std::uint64_t, 3> characters{};
  std::size_t size = 0;

  const std::uint64_t* begin() const { return characters.data(); }
  const std::uint64_t* end() const { return characters.data() + size; }
};

// The full mapping, whatever the language and the neighbours: U+00DF in upper case is "SS".
CaseMapping map_case(Case wanted, std::uint64_t character);

// As Perl's identifiers need them: XID_Start or an underscore, and XID_Continue, but only word characters.
bool is_identifier_start(std::uint64_t character);
bool is_identifier_continue(std::uint64_t character);
bool is_word(std::uint64_t character);   // \w
bool is_space(std::uint64_t character);  // \s
bool is_mark(std::uint64_t character);   // \pM
// Whether quotemeta puts a backslash before it, under Unicode rules.
bool needs_quoting(std::uint64_t character);

// By its exact name, an alias, a control's name or an abbreviation: "GREEK SMALL LETTER ALPHA", "LINE FEED", "NBSP".
std::optional<std::uint64_t> character_named(std::string_view name);

// "U+00E9", as messages write it.
std::string notation(std::uint64_t character);
std::string hexadecimal(std::uint64_t character);  // "00E9"

}  // namespace skein::unicode
