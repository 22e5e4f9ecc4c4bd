// A block is a closure that shares the matching sub's @_. For the length of the call, the match slot holds the match
// so far, and the subject's pos() is the engine's position; both are put back when the search is over.
//
// What a block localizes belongs to the frame that is matching, as does the hold on $_. The search undoes those
// records itself, and if a block dies, that frame's unwinding does.
#include "vm/regex/engines/code_runner.hpp"

#include "vm/exec/callback.hpp"
#include "vm/exec/chain_walk.hpp"
#include "vm/exec/frame.hpp"
#include "vm/exec/native.hpp"
#include "vm/exec/saved.hpp"
#include "vm/matching/match.hpp"
#include "vm/matching/position.hpp"
#include "vm/object/errors.hpp"

namespace skein {

namespace {

constexpr unsigned position_flags = Referent::HasPos | Referent::MatchedEmpty;

void hand_locals_to_matcher(Call& call) {
  const Frame* block = current_frame();
  const Frame* matcher = frames_from(block->caller()).first();
  call.give(call[0]);
  // `local @_` is of the block's own frame, and cannot outlast it.
  for (Saved* record = thread_state().saves; record && record->owner == block; record = record->older)
    if (record->op->code == OpCode::local_slot) return;
  for (Saved* record = thread_state().saves; record && record->owner == block; record = record->older) {
    record->owner = matcher;
    record->op = matcher->pc;
  }
}

}  // namespace

Ref<Code> local_keeper() { return Code::make(make<Native>(hand_locals_to_matcher, Native::Arguments::Copied)); }

namespace regex {

CodeRunner::CodeRunner(Pattern& searched_for, String& subject, SubjectForm subject_form, const Value& variable,
                       Value& match_slot)
    : pattern(searched_for),
      form(subject_form),
      subject_(subject),
      match_slot_(match_slot),
      outer_match_(match_slot),
      topic_(variable.is_box() ? Ref<Scalar>(position_holder(variable.as<Scalar>())) : Scalar::make(variable)),
      outer_position_(topic_->pos),
      outer_position_flags_(topic_->flags & position_flags),
      last_result_(machine().glob("\x12")),
      callback_(make<Callback>()) {
  Frame* frame = current_frame();
  if (!frame) fail("A pattern with code blocks can only be matched from Perl");
  local_scalar(*frame, *machine().topic, Localizing::ToBind);
  topic_slot() = alias(*topic_);
  if (const Value& array = frame->slots()[frame->body.arguments_slot()]; array.is(Tag::ArrayRef))
    arguments_ = array.as<Array>();
  if (const auto* partial = current_match().object_if<PartialMatch>()) last_successful_ = partial->last_successful;
  else if (const Match* last = Match::in(current_match())) last_successful_ = last->pattern;
}

CodeRunner::~CodeRunner() {
  match_slot_ = std::move(outer_match_);
  topic_->pos = outer_position_;
  topic_->unset(position_flags);
  topic_->flags |= outer_position_flags_;
}

Value CodeRunner::run(Pattern& owner, std::uint32_t number, const Groups& so_far) {
  if (!match_slot_.object_if<PartialMatch>()) {
    Ref<PartialMatch> partial = make<PartialMatch>();
    partial->last_successful = last_successful_;
    match_slot_ = Value::object(std::move(partial));
  }
  Match::record(match_slot_, owner, subject_, so_far);
  set_position(*topic_, subject_, so_far.end());
  const Pattern::Block& block = owner.blocks[number];
  callback_->callee = block.callee;
  const Saved* before = thread_state().saves;
  const bool reads_arguments = static_cast<Body&>(*block.closure->routine).arguments != Body::Arguments::Unused;
  Value result = call_scalar(*callback_, *block.closure, reads_arguments ? arguments_.get() : nullptr);
  for (const Saved* record = thread_state().saves; record != before; record = record->older) ++record_count_;
  return result;
}

void CodeRunner::keep_records(std::size_t count) {
  for (; record_count_ > count; --record_count_) {
    ThreadState& thread = thread_state();
    Ref<Saved>::adopt(std::exchange(thread.saves, thread.saves->older))->restore();
  }
}

Value CodeRunner::last_result() const { return load(last_result_->body->scalar); }

void CodeRunner::set_last_result(Value result) { assign(last_result_->body->scalar, std::move(result)); }

}  // namespace regex
}  // namespace skein
