// Putting calls on a chain of continuations from C++, without waiting for them as call.hpp does. They use no C++ stack.
#pragma once

#include <functional>

#include "vm/exec/interpreter.hpp"
#include "vm/exec/native.hpp"

namespace skein {

// C++ as one step of a thread. The continuation that `step` gives, if any, takes this one's place.
class HostCall final : public Continuation {
 public:
  using Step = std::function<Ref<Continuation>(List& results)>;
  explicit HostCall(Step step) : step_(std::move(step)) {}

  bool eval(Interpreter& interpreter) override;
  void setr(Values /*results*/) override {}

 private:
  Step step_;
};

// A call of any kind of sub that has not started, and has nothing to return to.
Ref<Continuation> pending_call(Code& code, Want want, Values arguments = {});
Ref<Continuation> pending_call(Code& code, Want want, Array& own_arguments);

// One step that takes itself off the chain and then calls `action`.
Ref<Continuation> pending_action(std::function<void()> action);
// Calls a native that `transfers_control`, with plain values, for the continuation that is current.
void call_in_place(Code& code, Values arguments, Want want);

// Makes `top` the running thread's continuation. The last link of its chain returns to the one that was.
[[gnu::always_inline]] inline void enter_chain(Interpreter& interpreter, Ref<Continuation> top) {
  Continuation* last = top.get();
  while (!last->is_last()) last = last->back();
  last->set_back(interpreter.go_to(std::move(top)));
}

// Ends a native by calling: its caller gets whatever the chain that starts at `top` returns.
inline void delegate(Call& call, Ref<Continuation> top) { call.hand_over_to(Value::object(std::move(top))); }

}  // namespace skein
