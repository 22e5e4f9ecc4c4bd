// Skein::Continuation: making a call that has not started, and looking into a continuation.
#include "runtime/modules/skein/chains.hpp"
#include "runtime/modules/skein/objects.hpp"
#include "runtime/modules/skein/scripted.hpp"
#include "scheduler/core/interruptible.hpp"

namespace skein {
namespace {

using Reason = PendingUnwind::Reason;

void back(Call& call) {
  auto& view = self<View>(call, 0, 1);
  if (call.size() == 1) {
    const bool has_own_outcome = is_finished(view) && view.is_call;
    return call.give(continuation_object(has_own_outcome ? view.outcome.get() : view.target->known_back()));
  }
  if (!view.code) fail("Can't set `back` of a continuation that has started");
  if (call[1].is_defined()) check_resumable(call[1]);
  const View* other = unwrap<View>(call[1]);
  for (Continuation* link = other ? other->target.get() : nullptr; link; link = link->known_back())
    if (link == view.target.get()) fail("A continuation can't return to itself");
  view.outcome->lead_to(call[1]);
  call.give(call[0]);
}

Value lexical(View& view) {
  const Ref<Hash> variables = Hash::make();
  for (auto& [name, reference] : is_finished(view) ? Scope() : view.target->lexical())
    if (!variables->find(name)) variables->slot(name) = std::move(reference);
  return Value::reference(*variables);
}

void result(Call& call) {
  const auto& view = self<View>(call);
  if (!view.is_call) fail("Only a continuation that `new` or `clone` has made keeps its result");
  for (const Value& value : view.outcome->results) call.results.push(value);
}

// Calling a handler starts that unwind at its continuation, which can then be resumed.
void unwind_at(const Value& continuation, PendingUnwind unwind) {
  check_resumable(continuation);
  const Ref<Stepping> stepping = make<Stepping>(Value());
  thread_variables().unwind = std::move(unwind);
  stepping->unwind_from(continuation);
  if (stepping->was_unwound()) throw Unwinding{};
}

void handle_failure(Call& call) { unwind_at(call.data(), {Reason::Failure, call[0]}); }

void handle_jump(Call& call) {
  const std::string name = call.size() ? to_utf8(call[0]) : "";
  for (const Reason reason : {Reason::Next, Reason::Last, Reason::Redo}) {
    const PendingUnwind jump{reason, call[1].is_defined() ? Value(to_string(call[1])) : Value()};
    if (name == jump_name(reason) && unwrap<View>(call.data())->target->control(jump))
      return unwind_at(call.data(), jump);
  }
  fail("This continuation has no loop for \"" + name + "\"");
}

bool handles_control(Continuation& link) {
  return link.control({Reason::Last, {}}) || dynamic_cast<Interruptible*>(&link) ||
         dynamic_cast<Interruptible*>(link.known_back());
}

}  // namespace

void define_continuations() {
  Package continuations("Skein::Continuation");
  continuations.define("new", [](const Value& invocant, const Value& code, Values arguments) {
    return new_call(*code_argument(code, "Skein::Continuation->new"), arguments, class_of(invocant));
  });
  continuations.define_native("back", back);
  continuations.define_native("result", result);
  continuations.define("clone", [](Call& call) {
    auto& view = self<View>(call);
    return clone(view, *call[0].blessed());
  });
  continuations.define("lexical", [](Call& call) { return lexical(self<View>(call)); });
  continuations.define("is_finished", [](Call& call) { return is_finished(self<View>(call)); });
  continuations.define("setr",
                       [](Call& call) { deliver(self<View>(call, 0, binding::unlimited), call.arguments.subspan(1)); });
  continuations.define("catch", [](Call& call) {
    auto& view = self<View>(call);
    return !is_finished(view) && view.target->catcher() ? native_closure(handle_failure, call[0]) : Value();
  });
  continuations.define("control", [](Call& call) {
    auto& view = self<View>(call);
    return !is_finished(view) && handles_control(*view.target) ? native_closure(handle_jump, call[0]) : Value();
  });
  continuations.define("where", [](Call& call) {
    auto& view = self<View>(call);
    const std::string trace = is_finished(view) ? "" : backtrace(view.target.get(), 1);
    return trace.empty() ? Value() : Value(String::from_utf8(trace.substr(0, trace.size() - 1)));
  });
}

}  // namespace skein
