#include "vm/exec/interpreter.hpp"

#include <stdexcept>

#include "vm/exec/frame.hpp"
#include "vm/exec/host.hpp"
#include "vm/exec/machine.hpp"
#include "vm/exec/run_loop.hpp"
#include "vm/object/convert.hpp"
#include "vm/object/errors.hpp"

namespace skein {
namespace {

using Reason = PendingUnwind::Reason;

// As `completes`, but the standard library's exceptions become failures too, where they would end the process.
template <class Action>
bool survives(const Action& action) {
  std::exception_ptr thrown;
  try {
    return completes(action);
  } catch (const std::exception&) {
    thrown = std::current_exception();
  }
  completes([&] { fail(describe_exception(thrown)); });
  return false;
}

}  // namespace

std::string describe_exception(const std::exception_ptr& thrown) {
  try {
    std::rethrow_exception(thrown);
  } catch (const std::bad_alloc&) {
    return "Out of memory!\n";
  } catch (const std::length_error&) {
    return "Out of memory!\n";
  } catch (const std::exception& error) {
    return std::string("panic: ") + error.what();
  }
}

bool Continuation::return_to_back(Interpreter& interpreter, Values results) {
  const Ref<Continuation> caller = std::move(back_), self = interpreter.go_to(caller);
  if (caller) caller->setr(results);
  return static_cast<bool>(caller);
}

Stop Continuation::run(Interpreter& interpreter, Budget& budget) {
  const Ref<Continuation> self = this;
  while (interpreter.continuation() == this) {
    if (!eval(interpreter)) return Stop::Finished;
    if (std::exchange(thread_state().must_stop, false)) return Stop::Parked;
    if (--budget <= 0) return Stop::OutOfBudget;
  }
  return Stop::Transferred;
}

bool Interpreter::step() {
  bool more = false;
  const auto run_one = [&] {
    more = Ref<Continuation>(current_)->eval(*this);
    if (std::exchange(thread_state().must_stop, false)) machine().host.suspend();
  };
  if (!current_ || survives(run_one)) return more;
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
      if (!current_) stop = Stop::Finished;
      else if (vm.run_loop && as_frame(current_.get())) stop = vm.run_loop->run(*this);
      else stop = current_->run(*this, vm.budget);
      if (stop != Stop::OutOfBudget) continue;
      vm.give_back_memory();
      stop = vm.host.async_check() ? Stop::Preempted : Stop::Transferred;
    } while (stop == Stop::Transferred);
  };
  while (!survives(run_on)) unwind(*this);
  return stop;
}

// Cleaning up may itself fail. That failure then replaces the pending one, and the walk goes on from where it was.
void unwind(Interpreter& interpreter) {
  const auto pending = []() -> PendingUnwind& { return thread_variables().unwind; };  // The thread may change.
  while (const Ref<Continuation> current = interpreter.continuation()) {
    Handler handler;
    if (!survives([&] {
          handler = pending().reason == Reason::Failure ? current->catcher() : current->control(pending());
          if (handler) current->land(handler);
        }))
      continue;
    if (handler) return;
    PendingUnwind aside = std::exchange(pending(), {});
    if (survives([&] { current->abandon(); })) {
      pending() = std::move(aside);
      interpreter.go_to(current->known_back());
      current->set_back(nullptr);
    } else if (aside.reason == Reason::Cancel && pending().reason == Reason::Failure) {
      // An `eval` further out would catch the failure, and so swallow the cancellation.
      const Value error = std::move(pending().payload);
      completes([&] { warn(Warning::Misc, "\t(in cleanup) " + to_utf8(error)); });
      pending() = std::move(aside);
    }
  }
}

}  // namespace skein
