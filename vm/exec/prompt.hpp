// A Prompt marks a place at which a chain of continuations can be cut. What is cut off is a Suspension, which can later
// be put on top of any thread's chain. Effect handlers, generators and async subs are all made of these two.
//
// Cutting moves no C++ stack, unless C++ is waiting on the one in use. That stack then becomes one more link of the
// chain, and the thread goes on on a fresh one: see `transfer`. So no stack ever has C++ from both sides of a prompt.
#pragma once

#include <functional>

#include "vm/exec/enclosure.hpp"
#include "vm/exec/machine.hpp"
#include "vm/exec/suspended_saves.hpp"

namespace skein {

class Prompt : public Enclosure {
 public:
  // Puts this, and then a call that has not started, on top of the running thread's chain.
  void enter(Ref<Continuation> call);
  // Puts this between the running frame and its caller.
  void slip_under(Frame& running);

  // What lies beyond it changes from one resumption to the next, so no loop or label is looked for there.
  bool is_barrier() const override { return true; }
  // Whether anything could tell that it was freed in a Suspension, and not unwound.
  virtual bool needs_unwinding() const { return true; }

 private:
  friend class Suspension;
};

// All that changes the running thread's chain is for the action of a `transfer` to call.
class Suspension {
 public:
  Suspension() = default;
  // Cuts off the chain down to `prompt`, and that too. What the prompt returned to is then current.
  explicit Suspension(Prompt& prompt);

  explicit operator bool() const { return static_cast<bool>(top_); }
  Continuation& top() const { return *top_; }

  // These three leave it empty.
  void resume(Values results);
  [[noreturn]] void unwind();  // Its `defer` blocks run, and then the prompt returns nothing.
  void discard();              // They do not.
  bool needs_unwinding() const;

  // By the rule of chain_copy.hpp. If that cannot be done it is empty, and `obstacle` says what is in the way.
  Suspension copy(std::string& obstacle) const;

 private:
  void splice();

  Ref<Continuation> top_;  // It is waiting for results.
  Prompt* prompt_ = nullptr;
  SuspendedSaves saves_;
};

// Which way an action takes control: into a prompt, or out of that one.
void transfer_under_native_code(Call& call, const Prompt* left, const std::function<void()>& action);

// Ends a native that `transfers_control`. When `action` is called the current continuation is waiting for the native's
// results, and it may make any other current. `left` is the prompt that it will cut the chain at, if it will.
template <class Action>
[[gnu::always_inline]] inline void transfer(Call& call, const Prompt* left, const Action& action) {
  if (thread_state().is_nested) [[unlikely]]
    return transfer_under_native_code(call, left, action);
  action();
  call.note_transfer();
}

}  // namespace skein
