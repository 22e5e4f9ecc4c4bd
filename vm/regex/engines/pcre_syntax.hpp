// The second half of the translator: from a Tree to the text of a PCRE2 pattern.
#pragma once

#include <optional>

#include "vm/regex/syntax/tree.hpp"

namespace skein::regex {

// The text needs no option but PCRE2_UTF for a UTF-8 tree. Nothing if PCRE2 would match differently from Perl.
enum class Callouts : std::uint8_t { None, AfterRepeats };
std::optional<std::string> to_pcre_syntax(const Tree& tree, Callouts callouts);

}  // namespace skein::regex
