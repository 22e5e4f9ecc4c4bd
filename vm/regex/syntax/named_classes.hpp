// The classes that have a name: \w, \d, \s and [[:alpha:]] with its kind.
#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "vm/regex/syntax/code_set.hpp"

namespace skein::regex {

enum class NamedClass : std::uint8_t {
  Alpha,
  Alnum,
  Ascii,
  Blank,
  Control,
  Digit,
  Graph,
  Lower,
  Print,
  Punct,
  Space,
  Upper,
  Word,
  HexDigit,
  Cased,     // What Upper and Lower mean under /i.
  Vertical,  // \v
};

// In the order of NamedClass.
inline constexpr std::array<std::string_view, 14> posix_class_names{"alpha", "alnum", "ascii", "blank", "cntrl",
                                                                    "digit", "graph", "lower", "print", "punct",
                                                                    "space", "upper", "word",  "xdigit"};
std::optional<NamedClass> posix_class_named(std::string_view name);

CodeSet ascii_members(NamedClass name);
const CodeSet& latin1_members(NamedClass name);
// This loads Unicode's tables for the large classes.
const CodeSet& unicode_members(NamedClass name);
// A large class as the inside of a PCRE2 class, which spares loading those tables. Empty if it has no such spelling.
std::string_view pcre_spelling(NamedClass name);

}  // namespace skein::regex
