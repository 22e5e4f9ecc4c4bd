// /i, spelt out. PCRE2 folds one character to one; Perl also matches "ss" with a sharp s, and has rules by charset.
#pragma once

#include <span>

#include "vm/regex/syntax/tree.hpp"

namespace skein::regex {

// Appends the nodes that match `literal` in any case, in a subject of that encoding.
void fold_literal(std::span<const CodePoint> literal, Folding folding, Encoding subject, std::vector<Node>& out);
// Adds the characters that fold as one of the members does.
void add_other_cases(CodeSet& set, Folding folding);
void append_folded(CodePoint character, Folding folding, std::vector<CodePoint>& out);

}  // namespace skein::regex
