// s///. The result is built beside the subject, which stays as it is until the end, whatever a replacement does.
#include "vm/exec/chain_copy.hpp"
#include "vm/matching/match.hpp"
#include "vm/matching/position.hpp"
#include "vm/object/errors.hpp"
#include "vm/text/long_text.hpp"
#include "vm/text/position_keeper.hpp"

namespace skein {

using namespace regex;

namespace {

// The subject up to the last match that was replaced, with the replacements in it.
class Rewriter {
 public:
  explicit Rewriter(const String& subject) : result_(subject.size() + spare_room, subject.encoding()) {}
  Rewriter(const Rewriter& other)
      : result_(Ref<String>(other.result_.string())),
        copied_(other.copied_),
        count_(other.count_),
        adds_wide_text_(other.adds_wide_text_) {}

  void replace(const Searcher& searcher, TextView replacement) {
    copy_up_to(searcher.start(), searcher.subject());
    if (replacement.is_utf8() && current_site().pragmas.has(hint::bytes)) result_.append_raw(replacement.bytes);
    else result_.append(replacement);
    adds_wide_text_ |= replacement.is_utf8();
    copied_ = std::max(copied_, searcher.end());
    ++count_;
  }

  // Gives the value of the s///.
  Value finish(const Searcher& searcher, Value& variable, SubstitutionMode mode) {
    copy_up_to(searcher.subject().size(), searcher.subject());
    // A loop that takes tokens off a large buffer must not have all the rest checked again each time.
    if (searcher.form() == SubjectForm::Unicode && !adds_wide_text_)
      result_.string().remember(String::Fact::ValidUnicode);
    if (mode.returns_copy) return result_.finish();
    assign(variable, result_.finish());
    return count_;
  }

 private:
  static constexpr std::size_t spare_room = 8;

  void copy_up_to(std::size_t end, const String& subject) {
    if (end > copied_) append_long(result_, {{subject.data() + copied_, end - copied_}, subject.encoding()});
  }

  StringBuilder result_;
  std::size_t copied_ = 0;
  std::int64_t count_ = 0;
  bool adds_wide_text_ = false;
};

// An s/// that is waiting for its next replacement.
struct Substitution : Progress {
  Substitution(Searcher&& first_match, const Value& subject, SubstitutionMode how)
      : variable(subject.is_box() ? subject : Value()),
        searcher(std::move(first_match), variable),
        rewriter(searcher.subject()),
        mode(how) {}
  Substitution(const Substitution& other)
      : Progress(),
        variable(other.variable),
        searcher(Searcher(other.searcher), variable),
        rewriter(other.rewriter),
        mode(other.mode) {}

  Ref<Progress> copy(ChainCopy& chain) const override {
    Ref<Substitution> twin = make<Substitution>(*this);
    chain.own_scalar(twin->variable);
    return twin;
  }

  // While the replacement is computed, pos() is where the match starts.
  void show_position() const {
    if (!variable.is_box() || !mode.global || mode.returns_copy) return;
    set_position(position_holder(variable.as<Scalar>()), searcher.subject(), searcher.start());
  }

  Value variable;  // Undef unless the subject is boxed.
  Searcher searcher;
  Rewriter rewriter;
  SubstitutionMode mode;
};

void check_writable(const Value& subject, SubstitutionMode mode) {
  if (!mode.returns_copy && subject.is_box() && subject.as<Scalar>().has(Referent::ReadOnly)) fail_read_only();
}

// Taking tokens or lines off either end of a large buffer must not copy the rest each time.
bool cut_end_in_place(Searcher& searcher, Value& variable, Value& match_slot) {
  const Value& held = peek(variable);
  if (!held.is(Tag::Str) || &held.as_string() != &searcher.subject()) return false;
  if (searcher.start() > 0 && searcher.end() < searcher.subject().size()) return false;
  Match::in(match_slot)->release_large_subject();
  constexpr std::uint32_t variable_and_searcher = 2;
  if (searcher.subject().refs > variable_and_searcher) return false;
  Ref<String> rest = searcher.take_subject();
  const std::size_t cut = searcher.end() - searcher.start();
  if (rest->is_too_large_for(rest->size() - cut)) {
    rest = String::make(rest->view().substr(searcher.start() ? 0 : cut, rest->size() - cut), rest->encoding());
  } else {
    const PositionKeeper positions(*rest, searcher.start(), cut);
    if (searcher.start() == 0) rest->drop_front(cut);
    else rest->set_size(searcher.start());
    positions.restore(*rest, {});
  }
  assign(variable, std::move(rest));
  return true;
}

}  // namespace

Value begin_substitution(Regex& regex, const Value& subject, SubstitutionMode mode, Value& match_slot) {
  check_writable(subject, mode);
  Searcher searcher(effective_pattern(regex), subject);
  if (!searcher.find_first(match_slot)) return {};
  searcher.record(match_slot);
  Ref<Substitution> substitution = make<Substitution>(std::move(searcher), subject, mode);
  substitution->show_position();
  return Value::object(std::move(substitution));
}

bool continue_substitution(const Value& state, const Value& replacement, Value& match_slot) {
  auto& substitution = state.as<Substitution>();
  Searcher& searcher = substitution.searcher;
  substitution.rewriter.replace(searcher, Text(replacement));
  if (!substitution.mode.global || !searcher.find_next(match_slot)) return false;
  searcher.record(match_slot);
  substitution.show_position();
  return true;
}

Value finish_substitution(const Value& state, Value& subject, SubstitutionMode mode) {
  if (!state.is_defined()) return mode.returns_copy ? load(subject) : Value(false);
  auto& substitution = state.as<Substitution>();
  return substitution.rewriter.finish(substitution.searcher, subject, mode);
}

Value substitute(Regex& regex, Value& subject, const Value& replacement, SubstitutionMode mode, Value& match_slot) {
  check_writable(subject, mode);
  Searcher searcher(effective_pattern(regex), subject);
  if (!searcher.find_first(match_slot)) {
    if (!mode.returns_copy) return false;
    return peek(subject).is(Tag::Magic) ? Value(searcher.take_subject()) : load(subject);
  }
  searcher.record(match_slot);
  const Text text(replacement);
  if (!mode.global && !mode.returns_copy && text.bytes().empty() && cut_end_in_place(searcher, subject, match_slot))
    return 1;
  Rewriter rewriter(searcher.subject());
  rewriter.replace(searcher, text);
  for (Pace pace; mode.global && searcher.find_next(match_slot); pace.step(4)) {
    searcher.record(match_slot);
    rewriter.replace(searcher, text);
  }
  return rewriter.finish(searcher, subject, mode);
}

}  // namespace skein
