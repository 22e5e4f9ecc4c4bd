// Text that every match has in it. Looking for that first rules out most of the places where a match might start.
#pragma once

#include "vm/regex/syntax/tree.hpp"

namespace skein::regex {

struct RequiredText {
  static constexpr std::size_t nowhere = std::string_view::npos;

  bool is_known() const { return !bytes.empty() || is_at_end; }
  std::size_t find(std::string_view subject, std::size_t from) const;

  std::string bytes;
  bool is_at_end = false;  // Of the subject, but for a last newline.
  Width offset;            // From the start of the match.
};

// The longest of each kind that is easy to see.
struct RequiredTexts {
  explicit RequiredTexts(const Tree& tree);

  RequiredText fixed;  // Always at the same offset.
  RequiredText floating;
};

}  // namespace skein::regex
