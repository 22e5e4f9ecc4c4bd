// RunLoop's own loop, which takes one op at a time and counts them. The standard loop is in run_loop.cpp.
#include "vm/exec/run_loop.hpp"
#include "vm/exec/frame.hpp"

namespace skein {

Stop RunLoop::run(Interpreter& interpreter) {
  Machine& vm = machine();
  while (Frame* frame = as_frame(interpreter.continuation())) {
    if (vm.diversion && !vm.is_retrying) {
      vm.diversion = 0;
      run_destructors();
      if (vm.budget <= 0) return Stop::OutOfBudget;
    }
    // An op that has waited is retried before anything else can happen, and is not counted again.
    if (!std::exchange(vm.is_retrying, false)) {
      if (vm.ops_run >= vm.op_alarm) {
        vm.op_alarm = vm.ops_run + 1;
        return Stop::OutOfBudget;
      }
      ++vm.ops_run;
    }
    before_op(*frame);
    frame->eval(interpreter);
    if (std::exchange(vm.thread->must_stop, false)) return Stop::Parked;
  }
  return Stop::Transferred;
}

}  // namespace skein
