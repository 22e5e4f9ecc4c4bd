// Failing and warning from C++. Messages are in UTF-8. vm/semantics implements this.
//
// `die`, `exit` and jumps out of a sub are a record in the ThreadState and a walk along `back`, not C++ exceptions.
// Only to get out of C++ code is the empty `Unwinding` thrown; the nearest run loop catches it and starts the walk.
// Never run Perl inside a catch block or a destructor.
#pragma once

#include <functional>

#include "vm/base/failure.hpp"
#include "vm/object/pragmas.hpp"

namespace skein {

[[noreturn]] void fail_read_only();
// Dies with exactly this value, after calling $SIG{__DIE__}.
[[noreturn]] void raise(Value error);
[[noreturn]] void exit_program(int status);

// Runs `body` as `eval` would, but leaves $@ alone. Gives the error if it died; an `exit` or a jump passes through.
struct Attempt {
  bool failed = false;
  Value error;
};
Attempt attempt(const std::function<void()>& body);

// The statement that is running or, while compiling, being compiled. A native has the site of its caller.
const Site& current_site();
// What perl calls the running op in messages: "addition (+)", "sprintf", "subroutine entry".
std::string current_operation();
// Adds " at FILE line N, <FH> line N.\n", unless the message ends in a newline.
Ref<String> with_location(TextView message);

bool warning_enabled(Warning category, const Site& site = current_site());
bool warning_is_fatal(Warning category, const Site& site);
// Warns, or dies if the category is fatal; does nothing if it is not enabled.
void warn(Warning category, std::string_view message);
// The same for a warning that is on unless `no warnings` turns it off, whatever its category's default.
void warn_by_default(Warning category, std::string_view message);
void warn(std::string_view message);  // Always.
// Hands exactly this value to $SIG{__WARN__}, or prints it.
void emit_warning(const Value& warning);
// "Use of uninitialized value ...". If `slot` is an operand of the running op, the variable is named.
void warn_uninitialized(const Value& slot);

}  // namespace skein
