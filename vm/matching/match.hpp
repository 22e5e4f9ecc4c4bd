// A successful match, as a match slot holds it, and the steps that m//, s/// and split have in common.
#pragma once

#include "vm/characters/common_strings.hpp"
#include "vm/matching/matching.hpp"
#include "vm/object/convert.hpp"
#include "vm/regex/engines/program.hpp"

namespace skein::regex {

class Match : public Object {
 public:
  // Stores a match in the slot, in the Match that is there already if nothing else knows of it.
  [[gnu::always_inline]] static Match& record(Value& slot, Pattern& matched, String& searched, const Groups& groups) {
    if (!slot.is(Tag::Object) || slot.counted()->refs > 1) slot = Value::object(make<Match>());
    auto& match = slot.as<Match>();
    if (match.pattern.get() != &matched) match.pattern = matched;
    if (match.text_.get() != &searched) match.text_ = searched;
    match.copy_offsets(groups);
    return match;
  }
  static Match* in(const Value& slot) { return slot.is(Tag::Object) ? &slot.as<Match>() : nullptr; }

  // Lets go of a large subject but for the part that matched, so that its variable can still be changed in place.
  // It does nothing if $` or $' may yet be wanted: see kept_subjects.hpp.
  void release_large_subject() {
    constexpr std::size_t large = 8 << 10;
    if (text_->size() >= large) [[unlikely]]
      keep_excerpt();
  }

  bool has(std::size_t group) const { return group < count_ && offsets_[2 * group + 1] != unset; }
  Value group(std::size_t group) const {
    return has(group) ? part(offsets_[2 * group], offsets_[2 * group + 1]) : Value();
  }
  // In characters; undef if the group did not take part.
  Value start_of(std::size_t group) const { return has(group) ? position(offsets_[2 * group]) : Value(); }
  Value end_of(std::size_t group) const { return has(group) ? position(offsets_[2 * group + 1]) : Value(); }
  Value before() const;
  Value after() const;
  // Both are 0 if no group took part.
  std::size_t highest_group() const;
  std::size_t last_closed_group() const;

  Ref<Pattern> pattern;

 private:
  static constexpr auto unset = static_cast<std::uint32_t>(Groups::unset);

  void copy_offsets(const Groups& groups) {
    count_ = groups.count;
    last_closed_ = groups.last_closed;
    dropped_ = dropped_characters_ = 0;
    is_excerpt_ = false;
    offsets_ = 2 * count_ <= few_offsets_.size() ? few_offsets_.data() : room_for_many();
    for (std::size_t index = 0; index < 2 * count_; ++index)
      offsets_[index] = static_cast<std::uint32_t>(groups.offsets[index]);
  }
  std::uint32_t* room_for_many();
  void keep_excerpt();
  void require_whole_subject() const;
  Value part(std::size_t start, std::size_t end) const;
  Value position(std::size_t offset) const;

  Ref<String> text_;                                    // The subject, or an excerpt of it.
  std::uint32_t dropped_ = 0, dropped_characters_ = 0;  // The bytes and the characters before an excerpt.
  bool is_excerpt_ = false;
  std::uint32_t count_ = 0;
  std::uint32_t last_closed_ = 0;
  std::uint32_t* offsets_ = nullptr;  // Into one of the next two.
  std::array<std::uint32_t, 20> few_offsets_;
  std::vector<std::uint32_t> many_offsets_;
};

// What a code block sees as the last match. To it, the empty pattern stands for what it did before the search began.
struct PartialMatch : Match {
  Ref<Pattern> last_successful;  // May be null.
};

// One pattern and one subject, both kept alive, for one search or many.
class Searcher {
 public:
  // `variable` is the slot or plain value that is searched.
  [[gnu::always_inline]] Searcher(Pattern& searched_for, const Value& variable)
      : pattern_(searched_for), variable_(&variable) {
    const Value& value = peek(variable);
    subject_ = value.is_string() ? Ref<String>(value.as_string()) : to_string_slow(variable);
    if (subject_->is_utf8()) [[unlikely]]
      examine_utf8();
  }

  // Takes over a search that has to outlive the slot that it began with.
  Searcher(Searcher&& other, const Value& variable) : Searcher(std::move(other)) { variable_ = &variable; }

  String& subject() const { return *subject_; }
  Pattern& pattern() const { return *pattern_; }
  SubjectForm form() const { return form_; }

  // As m// does it: \G is at the variable's pos(), but the search is not bound to start there.
  [[gnu::always_inline]] bool find_first(Value& match_slot) {
    if (pattern_->program->has_anchor) [[unlikely]]
      return find_first_with_anchor(match_slot);
    return search({subject_->view()}, match_slot);
  }

  // As m//g does it: from `position`, where \G is too.
  enum class Progress : std::uint8_t { Optional, Required };
  [[gnu::always_inline]] bool find_from(std::size_t position, Progress progress, Value& match_slot) {
    const std::size_t start = pattern_->program->before_anchor.most > 0 ? start_for_anchor(position) : position;
    return search({subject_->view(), start, position, position + (progress == Progress::Required)}, match_slot);
  }
  // After a match: the one that follows it. An empty match may not follow an empty one, and what comes before \G in
  // the pattern may not reach back into the last match.
  bool find_next(Value& match_slot) {
    const std::size_t last_end = end_;
    return find_from(end_, start_ == end_ ? Progress::Required : Progress::Optional, match_slot) && start_ >= last_end;
  }

  // Of the last match that was found. The groups are good only until any other search.
  std::size_t start() const { return start_; }
  std::size_t end() const { return end_; }
  const Groups& groups() const { return groups_; }
  Value part(std::size_t start, std::size_t end) const {
    return piece_of({{subject_->data() + start, end - start}, subject_->encoding()});
  }
  // Pushes groups 1 and up.
  void push_groups(List& out) const;
  [[gnu::always_inline]] Match& record(Value& match_slot) const {
    return Match::record(match_slot, *pattern_, *subject_, groups_);
  }
  Ref<String> take_subject() { return std::move(subject_); }

 private:
  [[gnu::always_inline]] bool search(const Search& search, Value& match_slot) {
    const bool found = pattern_->blocks.empty() ? pattern_->program->search(form_, search, groups_)
                                                : search_with_code(search, match_slot);
    if (!found) return false;
    end_ = groups_.end();
    start_ = std::min(groups_.start(), end_);
    return true;
  }
  bool search_with_code(Search search, Value& match_slot);
  void examine_utf8();
  bool find_first_with_anchor(Value& match_slot);
  std::size_t start_for_anchor(std::size_t anchor) const;

  Ref<Pattern> pattern_;
  const Value* variable_;
  Ref<String> subject_;
  SubjectForm form_ = SubjectForm::Bytes;
  Groups groups_;
  std::size_t start_ = 0, end_ = 0;
};

// For m// and s///, the empty pattern stands for the last one that matched.
Pattern& last_successful_or(Pattern& empty);
inline Pattern& effective_pattern(Regex& regex) {
  Pattern& pattern = pattern_of(regex);
  return pattern.stands_for_last ? last_successful_or(pattern) : pattern;
}

}  // namespace skein::regex
