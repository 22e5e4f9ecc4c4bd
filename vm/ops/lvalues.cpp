#include "vm/ops/lvalues.hpp"

#include <string>

#include "vm/exec/arguments.hpp"
#include "vm/object/errors.hpp"

namespace skein::op {
namespace {

bool is_result_assigned_to(const Frame& frame) {
  for (const Frame* waiting = as_frame(frame.caller()); waiting; waiting = as_frame(waiting->caller()))
    if (!waiting->pc->has(Op::Returned)) return waiting->pc->has(Op::AssignedTo);
  return false;
}

[[noreturn]] void fail_to_return(std::string_view what) {
  fail("Can't return " + std::string(what) + " from lvalue subroutine");
}

}  // namespace

bool is_assigned_to(const Op* op, const Frame& frame) {
  return op->has(Op::Returned) ? is_result_assigned_to(frame) : op->has(Op::AssignedTo);
}

void check_lvalue_call(const Code& code, const Op* op, const Frame& frame) {
  if (!code.is_lvalue && is_assigned_to(op, frame))
    fail("Can't modify non-lvalue subroutine call of &" + code.full_name());
}

void refuse_assignment(std::string_view what, const Op* op, const Frame& frame) {
  if (is_assigned_to(op, frame))
    fail("Can't modify " + std::string(what) +
         (frame.want == Want::List || !op->has(Op::OfHash) ? " in list" : " in scalar") + " assignment");
}

void prepare_lvalue_results(Frame& frame, std::size_t mark) {
  const Values results = frame.scratch.from(mark);
  if (!frame.gives_boxes) return resolve_arguments(results, Passing::Copies);
  if (!is_result_assigned_to(frame)) return;
  const bool is_list = frame.want == Want::List;
  if (results.empty() && !is_list) fail_to_return("undef");
  for (Value& result : results) {
    if (is_list && (result.is(Tag::ArrayRef) || result.is(Tag::HashRef) || result.is(Tag::Absent))) continue;
    if (!result.is_box()) fail_to_return("a temporary");
    if (!result.as<Scalar>().has(Referent::ReadOnly)) continue;
    if (peek(result).is_defined()) fail_to_return("a readonly value");
    if (!is_list) fail_to_return("undef");
    result = Value::absent();
  }
}

}  // namespace skein::op
