// The places in a subject where the backtracking engine tries to match. The code in a pattern can tell which those are,
// so they are chosen as perl chooses them.
#pragma once

#include "vm/regex/engines/backtrack_code.hpp"

namespace skein::regex {

class StartFinder {
 public:
  static constexpr std::size_t nowhere = RequiredText::nowhere;

  StartFinder(const BacktrackCode& code, std::string_view subject) : code_(code), subject_(subject) {}

  std::size_t first(const Search& search);
  std::size_t next(std::size_t from);  // There is only one for a pattern that is anchored.

 private:
  bool has_one_start() const { return code_.starts_at_anchor || code_.starts_at_subject_start; }
  bool may_start_at(std::size_t start) const;
  bool has_floating_text(std::size_t start);
  std::size_t start_for_fixed_text(std::size_t from) const;
  std::size_t start_for_first_word(std::size_t from) const;
  std::size_t forward(std::size_t position, std::size_t characters) const;
  std::size_t back(std::size_t position, std::size_t characters, std::size_t limit) const;

  const BacktrackCode& code_;
  const std::string_view subject_;
  std::size_t floating_text_at_ = nowhere;
};

}  // namespace skein::regex
