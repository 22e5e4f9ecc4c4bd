// Leaving by another way than the next op: `die`, `goto`, and the loop controls that the compiler could not resolve.
#include "vm/ops/jumps.hpp"

#include <string>
#include <string_view>
#include <utility>

#include "vm/exec/arguments.hpp"
#include "vm/exec/failure.hpp"
#include "vm/object/errors.hpp"
#include "vm/ops/calls.hpp"
#include "vm/ops/handler.hpp"
#include "vm/release/release.hpp"
#include "vm/semantics/dereference.hpp"

namespace skein::op {
namespace {

using Reason = PendingUnwind::Reason;

std::string name_of(Reason reason) { return std::string(jump_name(reason)); }

[[noreturn]] void fail_jump(const PendingUnwind& jump, std::string_view ended) {
  if (jump.reason == Reason::Goto) fail("Can't find label " + to_utf8(jump.payload));
  if (!ended.empty()) fail("Can't \"" + std::string(ended) + "\" outside a topicalizer");
  if (jump.reason == Reason::Break) fail("Can't \"break\" outside a given block");
  if (jump.reason == Reason::Continue) fail("Can't \"continue\" outside a when block");
  if (jump.payload.is_defined())
    fail("Label not found for \"" + name_of(jump.reason) + " " + to_utf8(jump.payload) + "\"");
  fail("Can't \"" + name_of(jump.reason) + "\" outside a loop block");
}

// Whether it is the C++ of `sort`, waiting for a comparison.
bool is_sorting(Continuation* continuation) {
  const Frame* below = continuation && continuation->is_barrier() ? as_frame(continuation->back()) : nullptr;
  const Op* op = below ? below->pc : nullptr;
  return op && (op->code == OpCode::sort_by_sub || op->code == OpCode::sort_by_block ||
                op->code == OpCode::sort_with_arguments);
}

bool is_open(const Frame& frame, std::uint32_t region) {
  std::uint32_t index = frame.site().region;
  while (index != Region::none && index != region) index = frame.body.regions[index].parent;
  return index == region;
}

// For the evals that a loop control leaves within one frame, and for the frame itself if the loop is further out.
void warn_of_exits(const Frame& frame, const Handler& handler, Reason reason) {
  const auto leave = [&](std::string_view what) {
    warn(Warning::Exiting, "Exiting " + std::string(what) + " via " + name_of(reason));
  };
  const std::uint32_t end = handler ? handler.region : Region::none;
  for (std::uint32_t index = frame.site().region; index != end; index = frame.body.regions[index].parent)
    if (frame.body.regions[index].role == Region::Role::Eval) leave("eval");
  if (handler || frame.body.role == Body::Role::Program) return;
  leave(frame.body.role != Body::Role::Sub ? "eval" : is_sorting(frame.caller()) ? "pseudo-block" : "subroutine");
}

// A `goto` skips the starts of the regions that it enters, which would have noted that the scratch list is empty.
void prepare_to_enter(Frame& frame, std::uint32_t innermost) {
  bool is_construct = false;
  for (std::uint32_t index = innermost; !is_open(frame, index); index = frame.body.regions[index].parent) {
    const Region& region = frame.body.regions[index];
    if (region.role == Region::Role::Given) fail("Can't \"goto\" into a \"given\" block");
    if (space_of(region.mark) == Space::Slot) frame[region.mark] = 0;
    is_construct |= region.role != Region::Role::Block;
  }
  if (!is_construct) return;
  const std::string subject = "Use of \"goto\" to jump into a construct is ";
  if (is_in_force(Change::NoGotoIntoConstruct)) fail(subject + "no longer permitted");
  warn(Warning::DeprecatedGotoConstruct, subject + "deprecated");
}

// Nothing is unwound unless there is somewhere to go. `ended` is the block whose end implies the jump, if one does.
void begin_jump(Continuation* from, PendingUnwind jump, std::string_view ended = {}) {
  for (Continuation* current = from;; current = current->back()) {
    if (jump.reason == Reason::Goto && is_sorting(current)) fail("Can't \"goto\" out of a pseudo block");
    if (!current || current->is_barrier()) fail_jump(jump, ended);
    const Handler handler = current->control(jump);
    Frame* frame = as_frame(current);
    if (frame && jump.reason < Reason::Goto) warn_of_exits(*frame, handler, jump.reason);
    if (!handler) continue;
    if (frame && jump.reason == Reason::Goto) prepare_to_enter(*frame, handler.region);
    if (frame && jump.reason == Reason::Break && ended.empty() &&
        frame->body.regions[handler.region].role == Region::Role::Loop)
      fail("Can't \"break\" in a loop topicalizer");
    break;
  }
  thread_variables().unwind = std::move(jump);
}

[[noreturn]] void fail_goto_undefined(const Code& code) {
  fail(code.name ? "Goto undefined subroutine &" + code.full_name() : "Goto undefined subroutine");
}

void check_tail_call(Frame& frame) {
  if (frame.catcher()) fail("Can't goto subroutine from an eval-block");
  if (frame.body.role == Body::Role::Eval) fail("Can't goto subroutine from an eval-string");
  if (frame.body.role == Body::Role::File) fail("Can't goto subroutine from required file");
  const bool is_comparator = is_sorting(frame.caller());
  if (frame.body.role == Body::Role::Program || (is_comparator && !frame.code().name))
    fail("Can't goto subroutine outside a subroutine");
  if (is_comparator) fail("Can't goto subroutine from a sort sub (or similar callback)");
}

}  // namespace

const Op* go_on_unwinding() {
  unwind(*thread_state().interpreter);
  return resume();
}

const Op* fail_op(std::string_view message) {
  begin_failure(with_location(String::from_utf8(message)->text()));
  return go_on_unwinding();
}

const Op* die(const Op* op, Frame& frame) {
  begin_failure(error_from(run_of(op, frame)));
  return go_on_unwinding();
}

const Op* jump_out(const Op* op, Frame& frame) {
  const Value target = load(frame[op->b]);
  PendingUnwind jump{static_cast<Reason>(op->c), target.is_defined() ? Value(to_string(target)) : Value()};
  if (jump.reason == Reason::Goto && (!target.is_defined() || jump.payload.as_string().size() == 0))
    fail("goto must have label");
  begin_jump(&frame, std::move(jump));
  tick();
  return go_on_unwinding();
}

const Op* leave_when(const Op* /*op*/, Frame& frame) {
  begin_jump(&frame, {Reason::Break, {}}, "when");
  return go_on_unwinding();
}

const Op* leave_default(const Op* /*op*/, Frame& frame) {
  begin_jump(&frame, {Reason::Break, {}}, "default");
  return go_on_unwinding();
}

void jump_from_native(Reason reason) {
  begin_jump(thread_state().interpreter->continuation(), {reason, {}});
  throw Unwinding{};
}

// `goto EXPRESSION`: if it is not a sub, the next op takes it as a label.
const Op* tail_call(const Op* op, Frame& frame) {
  Value target = load(frame[op->d]);
  if (!target.is(Tag::CodeRef)) return op + 1;
  const Ref<Code> code = runnable_code(target);
  if (!code) fail_goto_undefined(target.as<Code>());
  check_tail_call(frame);
  target.clear();

  Ref<Array> arguments = array_operand(op, frame[op->b]);
  frame.finish();
  frame.scratch.truncate(0);
  run_destructors();
  if (!code->is_defined()) fail_goto_undefined(*code);
  if (code->routine->form != Routine::Form::Compiled) {
    // It runs as if the caller had called it.
    const Ref<Continuation> self = thread_state().interpreter->go_to(frame.caller());
    self->set_back(nullptr);
    if (transfers_control(*code)) return transfer_with_array(*code, std::move(arguments), frame.want);
    List results = call_with_array(*code, *arguments, frame.want);
    thread_state().interpreter->continuation()->setr(results);
    return resume();
  }
  Ref<Frame> callee = Frame::make(*code, frame.want, *arguments);
  callee->gives_boxes = frame.gives_boxes;
  callee->set_back(frame.caller());
  frame.set_back(nullptr);
  thread_state().interpreter->go_to(std::move(callee));
  return resume();
}

}  // namespace skein::op
