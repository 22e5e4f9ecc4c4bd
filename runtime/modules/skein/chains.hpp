// Chains of continuations that Perl code holds and steps.
//
// To Perl a continuation is any object with the six methods; a Skein::Continuation is a View of a C++ one. Stepping
// borrows the running thread: a chain is *claimed*, which puts its `local` values in force, run, and set aside again.
// Only the top of a chain is ready to run. To resume a frame further down, the calls above it are abandoned first,
// since they point into it.
#pragma once

#include "vm/exec/interpreter.hpp"
#include "vm/exec/suspended_saves.hpp"

namespace skein {

// The link under a call that Skein::Continuation->new has made. It keeps the results, and leads to the `back` that
// the user has set, if any. Perl does not see it.
class Outcome final : public Continuation {
 public:
  bool eval(Interpreter& interpreter) override;
  void setr(Values values) override;
  void abandon() override;
  void lead_to(const Value& continuation);

  Value next;  // Undef, or a continuation object.
  List results;
  bool is_running = false;  // The calls above it are being stepped.
};

// What a Skein::Continuation object holds. A continuation has at most one.
struct View final : Object {
  explicit View(Continuation& viewed) : target(viewed) {}
  void dispose() override;

  Ref<Continuation> target;
  Ref<Outcome> outcome;   // Of the call that its chain rests on, if that is known.
  Ref<Code> code;         // Until it has started: what it will call,
  Ref<Array> arguments;   // and with what.
  bool is_call = false;   // `new` or `clone` made it, so `outcome` is its own.
  bool is_ready = false;  // It is the top of a chain that has been set aside.
  SuspendedSaves locals;  // Of that chain.
};

Value new_call(Code& code, Values arguments, Stash& package);
Value clone(View& view, Stash& package);  // By the rule of chain_copy.hpp.
// What Perl sees of `link` or, if it sees nothing, of the nearest before it. Undef if there is none.
Value continuation_object(Continuation* link);

bool is_finished(const View& view);
// Fails unless it is a continuation that could be stepped: it has the methods, and is neither finished nor running.
void check_resumable(const Value& continuation);
void deliver(View& view, Values values);  // `setr`

// One stretch of running a chain on the current thread. Its methods give the continuation object that is then on top.
class Stepping final : public Object {
 public:
  explicit Stepping(Value user) : interpreter_object(std::move(user)) {}
  static Stepping* current();

  Value step(View& view);
  Value run(View& view);  // Until the top is the user's own, or nothing is left.
  Value deliver(View& view, Values values);
  // Takes the thread's pending unwind to its handler, starting at that continuation.
  Value unwind_from(const Value& continuation);
  // Nothing in the chain handled an unwind, so the caller must throw it on.
  bool was_unwound() const { return was_unwound_; }

  const Value interpreter_object;
  Interpreter interpreter;
  Ref<Outcome> outcome;                 // That of the calls which are running, or were last.
  Value redirection = Value::absent();  // Where the running code has told its own interpreter to go.

  bool has_ended = false;  // The last call of the chain has returned.

 private:
  template <class Action>
  Value perform(const Action& action);
  void enter(View& view);

  bool was_unwound_ = false;
};

}  // namespace skein
