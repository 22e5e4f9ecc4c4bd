// A thread of execution: nothing but its current continuation.
#pragma once

#include <exception>
#include "vm/exec/continuation.hpp"

namespace skein {

class Interpreter {
 public:
  Continuation* continuation() const { return current_.get(); }
  // Gives the one that was current.
  Ref<Continuation> go_to(Ref<Continuation> next) { return std::exchange(current_, std::move(next)); }

  // These need its thread to be the one that the running Machine has switched in.
  bool step();  // One op. False when nothing is left.
  void loop();  // Steps to the end.
  Stop run();   // The fast way: until it has finished, parked or been preempted.

 private:
  Ref<Continuation> current_;
};
static_assert(sizeof(Interpreter) == sizeof(void*));

// Carries out ThreadVariables::unwind: abandons continuations until one handles it.
void unwind(Interpreter& interpreter);
// The message of the failure that one of the standard library's exceptions becomes.
std::string describe_exception(const std::exception_ptr& thrown);

}  // namespace skein
