// The parts of `die` and `warn` that the ops and the builtins share. vm/semantics implements them.
#pragma once

#include "vm/object/errors.hpp"

namespace skein {

// What `die LIST` throws.
Value error_from(Values arguments);
// Calls $SIG{__DIE__}, and makes `error` the thread's pending unwind, unless the hook has begun another.
void begin_failure(Value error);
// `attempt` for one call in void context, which throws nothing if it dies.
Attempt attempt_call(Code& code);
// For a failure that will end a destructor: the warnings here decide whether it is reported.
void note_failure_for_cleanup();

void install_failure_builtins();

}  // namespace skein
