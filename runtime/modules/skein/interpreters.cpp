// Skein::Interpreter, and the `eval` of a Skein::Continuation, which is the other half of stepping one.
#include "runtime/modules/skein/chains.hpp"
#include "runtime/modules/skein/objects.hpp"
#include "runtime/modules/skein/scripted.hpp"
#include "scheduler/core/thread.hpp"
#include "vm/exec/chain_walk.hpp"
#include "vm/exec/host_call.hpp"

namespace skein {
namespace {

struct InterpreterState final : Object {
  Value continuation;
  Ref<Thread> thread;     // If it is that thread's own, which can only be looked at.
  Ref<Stepping> running;  // While built-in continuations run on it.
};

enum class Stride : std::uint8_t { OneOp, UntilScripted };

bool is_same(const Value& left, const Value& right) {
  return left.is_defined() ? right.is_defined() && left.counted() == right.counted() : !right.is_defined();
}

void check_steppable(const InterpreterState* state) {
  if (state && (state->thread || state->running)) fail("Can't step an interpreter that is running");
}

Value continuation_of(const InterpreterState& state) {
  if (state.thread) return continuation_object(state.thread->interpreter->continuation());
  if (!state.running) return state.continuation;
  const Stepping& running = *state.running;
  return running.redirection.is(Tag::Absent) ? continuation_object(running.interpreter.continuation())
                                             : running.redirection;
}

// Runs `action` on a Stepping for that interpreter, and moves the interpreter on from `start`. False at the end.
template <class Action>
bool advance(const Value& interpreter, const Value& start, List& results, const Action& action) {
  const Ref<InterpreterState> state = unwrap<InterpreterState>(interpreter);
  check_steppable(state.get());
  const Ref<Stepping> stepping = make<Stepping>(interpreter);
  if (state) state->running = stepping;
  Value top = action(*stepping);
  if (state) state->running = nullptr;
  if (!stepping->redirection.is(Tag::Absent) && !stepping->was_unwound()) top = stepping->redirection;
  if (state && !is_same(top, start)) state->continuation = top;
  if (stepping->was_unwound()) throw Unwinding{};
  if (!state && !is_same(top, start)) call_method("goto", {interpreter, top});
  if (!top.is_defined() && stepping->outcome)
    for (const Value& value : stepping->outcome->results) results.push(value);
  return top.is_defined();
}

bool step(const Value& interpreter, Stride pace, List& results) {
  const InterpreterState* state = unwrap<InterpreterState>(interpreter);
  check_steppable(state);
  const Value current = state ? state->continuation : call_method("continuation", {interpreter});
  if (!current.is_defined()) return false;
  if (View* view = unwrap<View>(current); view && current.blessed()->name->view() == "Skein::Continuation")
    return advance(interpreter, current, results,
                   [&](Stepping& on) { return pace == Stride::OneOp ? on.step(*view) : on.run(*view); });
  bool more = false;
  if (completes([&] { more = truth(call_method("eval", {current, interpreter})); })) return more;
  // It starts where the interpreter now is: nowhere, if `eval` ran a built-in continuation that has unwound already.
  const Value failed = state ? state->continuation : current;
  return advance(interpreter, failed, results, [&](Stepping& on) { return on.unwind_from(failed); });
}

void go_to(Call& call) {
  auto& state = self<InterpreterState>(call, 1, 1);
  if (state.thread) fail("Can't replace the continuation of a thread's own interpreter");
  if (call[1].is_defined()) check_resumable(call[1]);
  if (!state.running) {
    state.continuation = call[1];
    return;
  }
  if (state.running.get() != Stepping::current()) fail("Can't replace the continuation of a running interpreter");
  for (const Continuation& link : chain_from(current_continuation(), Links::Known)) {
    if (&link == state.running->outcome.get()) break;
    if (link.waits_on_stack())
      fail("Can't replace the continuation from under C++ code, such as a sort block or a tied variable's method");
  }
  state.running->redirection = call[1];
  call.pause();
}

Value interpreter_of(Thread& thread) {
  Value& object = thread.details().interpreter_object;
  if (Value known = load(object); known.is_defined()) return known;
  const Ref<InterpreterState> state = make<InterpreterState>();
  state->thread = thread;
  Value view = new_object(state, "Skein::Interpreter");
  object = view;
  box(object).weaken();  // It holds the thread.
  return view;
}

Value schedule(const Value& interpreter) {
  check_methods(interpreter, "an interpreter", {"continuation", "goto", "loop"});
  const Ref<Code> loop = resolve_method(interpreter, *String::make("loop"));
  const Ref<Thread> thread = Thread::current().spawn_child(pending_call(*loop, Want::List, List{interpreter}));
  thread->details().interpreter_object = interpreter;
  return thread_object(*thread);
}

}  // namespace

void define_interpreters() {
  Package interpreters("Skein::Interpreter");
  interpreters.define("new", [](const Value& invocant) { return new_object(make<InterpreterState>(), invocant); });
  interpreters.define("current", [](Values /*class*/) {
    const Stepping* stepping = Stepping::current();
    return stepping && stepping->interpreter_object.is_defined() ? stepping->interpreter_object
                                                                 : interpreter_of(Thread::current());
  });
  interpreters.define("continuation", [](Call& call) { return continuation_of(self<InterpreterState>(call)); });
  transferring(interpreters.define_native("goto", go_to));
  interpreters.define("step", [](const Value& interpreter) {
    List results;
    return step(interpreter, Stride::OneOp, results);
  });
  interpreters.define("loop", [](const Value& interpreter) {
    List results;
    while (step(interpreter, Stride::UntilScripted, results)) {}
    return results;
  });

  Package("Skein::Continuation").define("eval", [](Call& call) {
    auto& view = self<View>(call, 1, 1);
    check_methods(call[1], "an interpreter", {"goto"});
    List results;
    return advance(call[1], call[0], results, [&](Stepping& on) { return on.step(view); });
  });

  Package threads("Skein::Thread");
  threads.define("new", [](const Value& /*class*/, const Value& user) { return schedule(user); });
  threads.define("interpreter", [](Call& call) { return interpreter_of(self<Thread>(call)); });
}

}  // namespace skein
