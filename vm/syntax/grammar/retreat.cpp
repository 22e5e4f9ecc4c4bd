#include "vm/syntax/grammar/retreat.hpp"

#include "vm/exec/failure.hpp"

namespace skein {
namespace {

// Gives the error, with no unwind left pending.
Value after_die_hook(Value error) {
  begin_failure(std::move(error));
  return std::exchange(thread_variables().unwind, {}).payload;
}

}  // namespace

Retreat::Retreat(Value error)
    : error_(after_die_hook(std::move(error))),
      warn_override_(std::exchange(machine().warn_override, Machine::WarnOverride::Never)),
      die_hook_(std::exchange(thread_variables().die_hook, {})) {}

Retreat::~Retreat() {
  using enum PendingUnwind::Reason;
  ThreadVariables& variables = thread_variables();
  machine().warn_override = warn_override_;
  variables.die_hook = std::move(die_hook_);
  if (variables.unwind.reason == None || variables.unwind.reason == Failure)
    variables.unwind = {Failure, std::move(error_)};
}

}  // namespace skein
