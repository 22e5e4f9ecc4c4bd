#include "vm/exec/interpreter.hpp"

#include "vm/exec/errors.hpp"
#include "vm/exec/host.hpp"
#include "vm/exec/machine.hpp"

namespace skein {
namespace {

// False if `action` has thrown, leaving an unwind pending. Nothing runs inside the catch block.
template <class Action>
bool completes(const Action& action) {
  try {
    action();
    return true;
  } catch (const Unwinding&) {
    return false;
  }
}

}  // namespace

Stop Continuation::run(Interpreter& interpreter, Budget& budget) {
  const Ref<Continuation> self = this;
  while (interpreter.continuation() == this) {
    if (!eval(interpreter)) return Stop::Finished;
    if (--budget <= 0) return Stop::OutOfBudget;
  }
  return Stop::Transferred;
}

bool Interpreter::step() {
  bool more = false;
  if (!current_ || completes([&] { more = Ref<Continuation>(current_)->eval(*this); })) return more;
  unwind(*this);
  return static_cast<bool>(current_);
}

void Interpreter::loop() {
  while (step()) {}
}

Stop Interpreter::run() {
  Machine& vm = machine();
  Stop stop = Stop::Transferred;
  const auto run_on = [&] {
    do {
      stop = current_ ? current_->run(*this, vm.budget) : Stop::Finished;
      if (stop == Stop::OutOfBudget) stop = vm.host.async_check() ? Stop::Preempted : Stop::Transferred;
    } while (stop == Stop::Transferred);
  };
  while (!completes(run_on)) unwind(*this);
  return stop;
}

void unwind(Interpreter& interpreter) {
  PendingUnwind& pending = thread_variables().unwind;
  while (const Ref<Continuation> current = interpreter.continuation()) {
    const Handler handler =
        pending.reason == PendingUnwind::Reason::Failure ? current->catcher() : current->control(pending);
    // Cleaning up may itself fail. That failure then replaces the pending one, and the walk goes on from here.
    if (!completes([&] { handler ? current->land(handler) : current->abandon(); })) continue;
    if (handler) return;
    interpreter.go_to(current->back());
  }
}

}  // namespace skein
