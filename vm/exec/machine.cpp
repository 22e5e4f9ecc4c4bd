#include "vm/exec/machine.hpp"

#include "vm/exec/host.hpp"
#include "vm/exec/interpreter.hpp"
#include "vm/exec/operator_state.hpp"
#include "vm/object/array.hpp"
#include "vm/object/side_tables.hpp"

namespace skein {

struct Machine::Idle {
  Interpreter interpreter;
  ThreadState state{interpreter};
};

Machine::Machine(Host& machine_host, Compiler& machine_compiler)
    : host(machine_host), compiler(machine_compiler), idle_(std::make_unique<Idle>()) {
  const Activation active(*this);
  thread = &idle_->state;
  make_main_package();
  builtins = static_cast<Stash*>(adopt_stash(String::make("CORE")).leak_counted());
  for (Ref<Array>* blocks : {&check_blocks, &init_blocks, &end_blocks}) *blocks = Array::make();
}

// The members and the heap are destroyed after this body, and need the machine to be the running one until the end.
Machine::~Machine() {
  begin_teardown();
  for (Stash* package : side_tables->stashes) delete package;
}

// The run loop is diverted, so that the method runs before the next op.
void Machine::queue_destructor(Referent& object) {
  thread_variables().doomed.push(Value::reference(object));
  diversion = diverted;
}

void Machine::reset_each(Array& array) { reset_each_in_all_threads(array); }

// Where ops are counted, the check has a count to itself, so that a replay can tell it from those round the op.
void Machine::pass_safepoint() {
  if (destroy_depth > 0 || is_retrying || !host.may_interrupt()) return void(budget = 0);
  ops_run += counts_ops();
  if (host.async_check()) host.suspend();
  ops_run += counts_ops();
}

std::size_t Machine::stack_headroom() { return host.stack_headroom(); }

bool Machine::would_pass_limit(std::size_t held, std::size_t wanted) const {
  return host.quotas.would_exceed_memory(held, wanted);
}
void Machine::before_growing(std::size_t held, std::size_t wanted) { host.quotas.check_memory(held, wanted); }
void Machine::run_out_of_memory(std::size_t wanted) { host.quotas.run_out_of_memory(wanted); }

}  // namespace skein
