// m//, in its four forms, and reading the groups of a match afterwards.
#include "vm/matching/match.hpp"

#include <algorithm>

#include "vm/base/utf8.hpp"
#include "vm/characters/utf8_diagnosis.hpp"
#include "vm/exec/machine.hpp"
#include "vm/matching/kept_subjects.hpp"
#include "vm/matching/position.hpp"
#include "vm/object/errors.hpp"
#include "vm/regex/engines/code_runner.hpp"

namespace skein {

using namespace regex;

namespace {

[[gnu::always_inline]] inline bool find_from_position(Searcher& searcher, Scalar& variable, Value& match_slot) {
  const bool was_empty = variable.has(Referent::HasPos) && variable.has(Referent::MatchedEmpty);
  return searcher.find_from(position_in(searcher.subject(), variable),
                            was_empty ? Searcher::Progress::Required : Searcher::Progress::Optional, match_slot);
}

[[gnu::always_inline]] inline void move_position(Scalar& variable, const Searcher& searcher) {
  set_position(variable, searcher.subject(), searcher.end());
  if (searcher.start() == searcher.end()) variable.set(Referent::MatchedEmpty);
}

// PCRE2 does not tell which group closed last, so the other engine looks for the same match. The offsets count from
// `origin` bytes before the text.
std::optional<std::size_t> last_closed_when_made_again(Program& program, const String& text,
                                                       std::span<const std::uint32_t> offsets, std::size_t origin) {
  const SubjectForm form = text.is_utf8() ? SubjectForm::Extended : SubjectForm::Bytes;
  const bool may_start_earlier = program.source.text.find("\\K") != std::string::npos;
  const auto is_same = [&](const Groups& again) {
    for (std::size_t index = 0; index < offsets.size(); ++index) {
      const bool is_set = offsets[index | 1] != static_cast<std::uint32_t>(Groups::unset);
      if (is_set != again.has(index / 2) || (is_set && again.offsets[index] + origin != offsets[index])) return false;
    }
    return true;
  };
  for (std::size_t start = offsets[0] - origin;; --start) {
    Groups again;
    if (!(text.is_utf8() && utf8::is_continuation(text.data()[start])) &&
        program.search_by_backtracking(form, {text.view(), start, start, offsets[1] - origin}, again) && is_same(again))
      return again.last_closed;
    if (start == 0 || !may_start_earlier) return std::nullopt;
  }
}

}  // namespace

std::uint32_t* Match::room_for_many() {
  many_offsets_.resize(2 * std::size_t{count_});
  return many_offsets_.data();
}

void Match::keep_excerpt() {
  if (pattern->keeps_copy) return;
  std::uint32_t first = unset, last = 0;
  for (std::size_t index = 0; index < 2 * count_; ++index) {
    if (!has(index / 2)) continue;
    first = std::min(first, offsets_[index]);
    last = std::max(last, offsets_[index]);
  }
  if (last - first > text_->size() / 8 || must_keep_whole(*text_)) return;
  dropped_characters_ = first == 0 ? 0 : static_cast<std::uint32_t>(text_->character_offset(first));
  text_ = String::make(text_->view().substr(first, last - first), text_->encoding());
  dropped_ = first;
  is_excerpt_ = true;
}

void Match::require_whole_subject() const {
  if (is_excerpt_) fail("$` and $' are not available for a match on a large string made before either was mentioned");
}

Value Match::part(std::size_t start, std::size_t end) const {
  if (end < start) return {};
  if (end - start == text_->size()) return text_;
  return piece_of({{text_->data() + (start - dropped_), end - start}, text_->encoding()});
}

Value Match::position(std::size_t offset) const {
  return dropped_characters_ + text_->character_offset(offset - dropped_);
}

Value Match::before() const {
  require_whole_subject();
  return part(0, offsets_[0]);
}

Value Match::after() const {
  require_whole_subject();
  return part(offsets_[1], text_->size());
}

std::size_t Match::highest_group() const {
  std::size_t group = count_ - 1;
  while (group > 0 && !has(group)) --group;
  return group;
}

std::size_t Match::last_closed_group() const {
  if (last_closed_ != Groups::unknown) return last_closed_;
  if (highest_group() <= 1) return highest_group();
  if (const std::optional<std::size_t> group =
          last_closed_when_made_again(*pattern->program, *text_, {offsets_, 2 * std::size_t{count_}}, dropped_))
    return *group;
  // The match looked outside its excerpt. Take the outermost of the groups that end last.
  std::size_t last = 0;
  for (const std::size_t group : pattern->program->closing_order)
    if (has(group) && (last == 0 || offsets_[2 * group + 1] >= offsets_[2 * last + 1])) last = group;
  return last;
}

bool Searcher::search_with_code(Search search, Value& match_slot) {
  CodeRunner runner(*pattern_, *subject_, form_, *variable_, match_slot);
  search.code = &runner;
  const bool found = pattern_->program->search_by_backtracking(form_, search, groups_);
  runner.keep_records(0);
  return found;
}

void Searcher::examine_utf8() {
  if (subject_->is_ascii() && !pattern_->program->tells_encodings_apart) return;
  if (current_site().pragmas.has(hint::bytes)) {
    subject_ = String::make(subject_->view());
  } else if (subject_->knows(String::Fact::ValidUnicode) ||
             utf8::valid_unicode_size(subject_->view()) == subject_->size()) {
    subject_->remember(String::Fact::ValidUnicode);
    form_ = SubjectForm::Unicode;
  } else {
    utf8::require_valid(subject_->view(), " in " + current_operation());
    form_ = SubjectForm::Extended;
  }
}

bool Searcher::find_first_with_anchor(Value& match_slot) {
  const std::size_t anchor = variable_->is_box() ? position_in(*subject_, position_holder(variable_->as<Scalar>())) : 0;
  return search({subject_->view(), pattern_->program->starts_at_anchor ? anchor : 0, anchor}, match_slot);
}

// What comes before \G in the pattern matches before it in the subject.
std::size_t Searcher::start_for_anchor(std::size_t anchor) const {
  const Width before = pattern_->program->before_anchor;
  if (before.least != before.most) return 0;
  for (std::size_t count = 0; count < before.most && anchor > 0; ++count) {
    --anchor;
    while (form_ != SubjectForm::Bytes && anchor > 0 && utf8::is_continuation(subject_->data()[anchor])) --anchor;
  }
  return anchor;
}

void Searcher::push_groups(List& out) const {
  for (std::size_t group = 1, count = pattern_->program->group_count; group <= count; ++group)
    out.push(groups_.has(group) ? part(groups_.start(group), groups_.end(group)) : Value());
}

Pattern& regex::last_successful_or(Pattern& empty) {
  const Match* last = Match::in(current_match());
  const auto* partial = dynamic_cast<const PartialMatch*>(last);
  if (!partial) return last ? *last->pattern : empty;
  if (!partial->last_successful) return empty;
  if (partial->last_successful->program == partial->pattern->program) fail("Infinite recursion via empty pattern");
  return *partial->last_successful;
}

Value capture(const Value& match, std::size_t group) {
  const Match* found = Match::in(match);
  return found ? found->group(group) : Value();
}

bool needs_position(const Regex& regex) { return static_cast<const Pattern&>(regex).needs_position(); }

bool match(Regex& regex, const Value& subject, Value& match_slot) {
  Searcher searcher(effective_pattern(regex), subject);
  if (!searcher.find_first(match_slot)) return false;
  searcher.record(match_slot).release_large_subject();
  return true;
}

void match_list(Regex& regex, const Value& subject, Value& match_slot, List& out) {
  Searcher searcher(effective_pattern(regex), subject);
  if (!searcher.find_first(match_slot)) return;
  searcher.record(match_slot).release_large_subject();
  if (searcher.pattern().program->group_count == 0) out.push(1);
  else searcher.push_groups(out);
}

bool match_next(Regex& regex, Scalar& subject, OnFailure on_failure, Value& match_slot) {
  const Value variable = alias(subject);
  Searcher searcher(effective_pattern(regex), variable);
  if (!find_from_position(searcher, subject, match_slot)) {
    if (on_failure == OnFailure::ResetPosition) reset_position(subject);
    return false;
  }
  searcher.record(match_slot);
  move_position(subject, searcher);
  return true;
}

void match_all(Regex& regex, Scalar& subject, OnFailure on_failure, Value& match_slot, List& out) {
  const Value variable = alias(subject);
  Searcher searcher(effective_pattern(regex), variable);
  const bool has_groups = searcher.pattern().program->group_count > 0;
  Pace pace;
  for (bool found = find_from_position(searcher, subject, match_slot); found; found = searcher.find_next(match_slot)) {
    searcher.record(match_slot);
    if (has_groups) searcher.push_groups(out);
    else out.push(searcher.part(searcher.start(), searcher.end()));
    if (on_failure == OnFailure::KeepPosition) move_position(subject, searcher);
    pace.step(4);
  }
  if (on_failure == OnFailure::ResetPosition) reset_position(subject);
}

}  // namespace skein
