// This folder is the packages and pragmas that are part of the language. bundled/ has the compiled halves of other
// modules, and skein/ has Skein's own.
//
// The packages that perl has without any `require`, and what the built-in pragmas share.
#pragma once

#include "vm/exec/binding.hpp"
#include "vm/exec/machine.hpp"

namespace skein {

void install_builtin();
void install_universal();
void install_internals();
void install_utf8();
void install_version();

// The usage messages of these subs name their parameters, which the binding layer's cannot.
inline void expect_arguments(const Call& call, std::size_t least, std::size_t most, std::string_view parameters) {
  if (call.size() < least || call.size() > most)
    fail("Usage: " + call.code.full_name() + "(" + std::string(parameters) + ")");
}
inline void expect_arguments(const Call& call, std::size_t count, std::string_view parameters) {
  expect_arguments(call, count, count, parameters);
}

// The settings that a pragma's `import` changes. With no compilation under way, the changes go nowhere.
inline Pragmas& pragmas_being_compiled() {
  struct Unused : Object {
    Pragmas pragmas;
  };
  Site* site = thread_variables().compiling;
  return site ? site->pragmas : machine().state<Unused>().pragmas;
}

// The arguments of a method, less its invocant.
inline Values after_invocant(Values arguments) { return arguments.empty() ? arguments : arguments.subspan(1); }

}  // namespace skein
