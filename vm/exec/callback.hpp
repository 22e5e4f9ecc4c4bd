// The continuation that stands for C++ code which has called Perl and is waiting, further up the C++ stack.
// Running it ends the nested run loop, and every unwind ends at it, to be thrown on as Unwinding.
#pragma once

#include <functional>

#include "vm/exec/continuation.hpp"
#include "vm/exec/failure.hpp"
#include "vm/object/array.hpp"
#include "vm/object/call.hpp"

namespace skein {

class Callback final : public Continuation {
 public:
  Callback() {}  // With `= default`, `make` would first clear all of it, which is slow.
  bool eval(Interpreter& /*interpreter*/) override { return false; }
  Stop run(Interpreter& /*interpreter*/, Budget& /*budget*/) override { return Stop::Finished; }
  void setr(Values values) override {
    if (!wants_one) return results.take(values);
    result = values.empty() ? Value() : std::move(values.back());
  }
  bool foresee_failure(const Value& /*error*/) override {
    if (is_cleanup) note_failure_for_cleanup();
    return is_cleanup;
  }
  Handler catcher() override { return {.exists = true}; }
  Handler control(const PendingUnwind& /*jump*/) override { return {.exists = true}; }
  void land(const Handler& /*handler*/) override { was_unwound = true; }
  bool is_barrier() const override { return true; }
  bool waits_on_stack() const override { return true; }

  static Callee kind_of(Continuation& called) {
    const auto* callback = dynamic_cast<const Callback*>(called.back());
    return callback ? callback->callee : Callee::Sub;
  }

  Callee callee = Callee::Sub;
  bool is_cleanup = false;     // A destructor or a deferred block, which a cancellation waits for.
  bool is_eval = false;        // The C++ catches a failure, as `caller` and $^S are to show.
  bool wants_one = false;      // Then it goes to `result`, and no list is made.
  Ref<Array> block_arguments;  // From arguments_for_block.
  bool was_unwound = false;
  Value result;
  List results;
  const Site* compiling = nullptr;  // If it was the parser that called: where it stands.
};

bool reads_arguments(const Code& code);
// Whether it is defined, and cannot tell a copy of an argument from the variable.
bool only_reads_arguments(const Code& code);
// The @_ that a block for `sort` or List::Util would see now. Null if it does not read one.
Ref<Array> arguments_for_block(const Code& block);

// Makes the C++ stack that is in use a link of the chain, and calls `action` on a fresh one, on which the thread goes
// on. Gives the results that come back to that link.
List continue_on_fresh_stack(const std::function<void()>& action);

// As `call`. The results are left in the callback; false if an unwind is pending instead.
bool call_through(Callback& callback, Code& code, Values arguments, Want want);
// Calls compiled code through a callback that can be used again. `arguments`, if there are any, is shared as its @_.
Value call_scalar(Callback& callback, Code& code, Array* arguments = nullptr);

}  // namespace skein
