// The parts of `die` and `warn` that the ops and the builtins share.
#pragma once

#include "vm/value/value.hpp"

namespace skein {

// What `die LIST` throws.
Value error_from(Values arguments);
// Calls $SIG{__DIE__}, and makes `error` the thread's pending unwind.
void begin_failure(Value error);
// For a `die` that leads out to C++. If that is a destructor's end, the warnings here decide whether it is reported.
void note_failure_for_cleanup();

}  // namespace skein
