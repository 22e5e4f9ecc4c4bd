// A start has to suit the pattern's required texts, its first bytes, and its leading list of words if it has one.
#include "vm/regex/engines/start_finder.hpp"

#include "vm/base/safepoint.hpp"
#include "vm/base/utf8.hpp"

namespace skein::regex {

std::size_t StartFinder::first(const Search& search) {
  std::size_t start = code_.starts_at_anchor ? std::max(search.anchor, search.start) : search.start;
  if (start + code_.shortest_match > subject_.size()) return nowhere;
  // A lexer's patterns must not look far ahead.
  if (!code_.starts_at_anchor && !has_floating_text(start)) return nowhere;
  if (has_one_start()) {
    const RequiredText& fixed = code_.required.fixed;
    const std::size_t offset = std::min(forward(start, fixed.offset.least), subject_.size());
    return may_start_at(start) && subject_.substr(offset).starts_with(fixed.bytes) ? start : nowhere;
  }
  if (const RequiredText& floating = code_.required.floating;
      floating.is_known() && floating.offset.most != Node::unbounded)
    start = back(floating_text_at_, floating.offset.most, start);
  return next(start);
}

std::size_t StartFinder::next(std::size_t from) {
  if (has_one_start()) return nowhere;
  const bool has_fixed_text = code_.required.fixed.is_known();
  // With nothing to look for, as in a pattern that starts with a dot, perl goes on to one place that is too near the
  // end.
  const bool overshoots =
      code_.has_code && code_.shortest_match > 0 && !has_fixed_text && code_.first_bytes.count() >= 255;
  const std::size_t room = code_.shortest_match - overshoots;
  for (Pace pace; from <= subject_.size(); from = forward(from, 1), pace.step()) {
    if (has_fixed_text) from = start_for_fixed_text(from);
    else if (code_.first_alternation != Instruction::none) from = start_for_first_word(from);
    if (from == nowhere || from + room > subject_.size()) break;
    if (may_start_at(from)) return has_floating_text(from) ? from : nowhere;
  }
  return nowhere;
}

inline bool StartFinder::may_start_at(std::size_t start) const {
  if (start == subject_.size()) return code_.first_bytes.all();
  return code_.first_bytes[static_cast<unsigned char>(subject_[start])] &&
         (code_.first_alternation == Instruction::none ||
          code_.alternations[code_.first_alternation].index.find(subject_.substr(start), 0).first != BranchIndex::none);
}

bool StartFinder::has_floating_text(std::size_t start) {
  const RequiredText& floating = code_.required.floating;
  if (!floating.is_known()) return true;
  const std::size_t earliest = forward(start, floating.offset.least);
  if (floating_text_at_ == nowhere || floating_text_at_ < earliest)
    floating_text_at_ = floating.find(subject_, earliest);
  return floating_text_at_ != nowhere;
}

std::size_t StartFinder::start_for_fixed_text(std::size_t from) const {
  const RequiredText& fixed = code_.required.fixed;
  const std::size_t found = fixed.find(subject_, forward(from, fixed.offset.least));
  return found == nowhere ? nowhere : back(found, fixed.offset.least, from);
}

inline std::size_t StartFinder::start_for_first_word(std::size_t from) const {
  from = code_.alternations[code_.first_alternation].index.skip(subject_, from);
  while (code_.encoding == Encoding::Utf8 && from < subject_.size() && utf8::is_continuation(subject_[from])) ++from;
  return from;
}

// It may go beyond the end.
inline std::size_t StartFinder::forward(std::size_t position, std::size_t characters) const {
  if (code_.encoding == Encoding::Bytes) return position + characters;
  for (; characters > 0 && position <= subject_.size(); --characters) do
      ++position;
    while (position < subject_.size() && utf8::is_continuation(subject_[position]));
  return position;
}

std::size_t StartFinder::back(std::size_t position, std::size_t characters, std::size_t limit) const {
  if (code_.encoding == Encoding::Bytes) return position - std::min(characters, position - limit);
  for (; characters > 0 && position > limit; --characters) do
      --position;
    while (position > limit && utf8::is_continuation(subject_[position]));
  return position;
}

}  // namespace skein::regex
