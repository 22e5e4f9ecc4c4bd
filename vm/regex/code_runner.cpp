// A block is a closure that is called with no arguments. For the length of the call, the match slot holds the match
// so far, and the subject's pos() is the engine's position; both are put back when the search is over.
#include "vm/regex/code_runner.hpp"

#include "vm/exec/machine.hpp"
#include "vm/regex/match.hpp"

namespace skein::regex {

namespace {

constexpr unsigned position_flags = Referent::HasPos | Referent::MatchedEmpty;

}  // namespace

CodeRunner::CodeRunner(Pattern& searched_for, String& subject, SubjectForm subject_form, const Value& variable,
                       Value& match_slot)
    : pattern(searched_for),
      form(subject_form),
      subject_(subject),
      match_slot_(match_slot),
      outer_match_(match_slot),
      topic_(variable.is_box() ? Ref<Scalar>(variable.as<Scalar>()) : Scalar::make(variable)),
      outer_position_(topic_->pos),
      outer_position_flags_(topic_->flags & position_flags),
      last_result_(machine().glob("\x12")),
      local_topic_(*machine().topic) {
  local_topic_.bind(alias(*topic_));
}

CodeRunner::~CodeRunner() {
  match_slot_ = std::move(outer_match_);
  topic_->pos = outer_position_;
  topic_->unset(position_flags);
  topic_->flags |= outer_position_flags_;
}

Value CodeRunner::run(Pattern& owner, std::uint32_t block, const Groups& so_far) {
  Match::record(match_slot_, owner, subject_, so_far);
  topic_->pos = static_cast<std::uint32_t>(so_far.end());
  topic_->set(Referent::HasPos);
  topic_->unset(Referent::MatchedEmpty);
  return call_scalar(*owner.blocks[block]);
}

Value CodeRunner::last_result() const { return load(last_result_->body->scalar); }

void CodeRunner::set_last_result(Value result) { assign(last_result_->body->scalar, std::move(result)); }

}  // namespace skein::regex
