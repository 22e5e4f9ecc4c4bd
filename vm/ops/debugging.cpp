// The ops that only code which was compiled for a debugger has.
#include "vm/exec/host_call.hpp"
#include "vm/loading/debugger.hpp"
#include "vm/ops/calls.hpp"
#include "vm/semantics/dereference.hpp"

namespace skein::op {
namespace {

const Op* invoke_routed(const Ref<Code>& code, const Op* op, Frame& frame) {
  Code& router = op->has(Op::AssignedTo) ? *code : debugger::route(*code);
  const Op* next = invoke(router, op, frame);
  if (&router == code.get()) return next;
  Frame* entered = as_frame(thread_state().interpreter->continuation());
  if (entered && entered->caller() == &frame) debugger::name_callee(*entered, *code);
  return next;
}

}  // namespace

const Op* breakpoint(const Op* op, Frame& frame) {
  Ref<Continuation> stop = debugger::stop_before(frame);
  if (!stop) return op + 1;
  enter_chain(*thread_state().interpreter, std::move(stop));
  return resume();
}

const Op* call_debugged(const Op* op, Frame& frame) { return invoke_routed(callable(load(frame[op->d])), op, frame); }

const Op* call_method_debugged(const Op* op, Frame& frame) {
  const Value method = load(frame[op->d]);
  if (method.is(Tag::CodeRef)) return call_debugged(op, frame);
  Value& first = run_of(op, frame)[0];
  const FoundMethod found = find_method_for(first, read_argument(first), *to_string(method));
  return found.code ? invoke_routed(found.code, op, frame) : fail_op(found.complaint);
}

}  // namespace skein::op
