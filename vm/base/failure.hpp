// How any code gives up. vm/semantics/errors.cpp turns it into Perl's `die`.
#pragma once

#include <string_view>

namespace skein {

struct Unwinding {};

// Dies. Unless the message ends in a newline, " at FILE line N." is added.
[[noreturn]] void fail(std::string_view message);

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

}  // namespace skein
