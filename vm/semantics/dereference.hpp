// From a reference, a glob, an overloaded object or a name to the variable that it stands for.
#pragma once

#include "vm/object/glob.hpp"

namespace skein {

enum class Missing : std::uint8_t {
  Fail,    // Or, without `strict refs`, stand for an empty variable.
  Create,  // An undefined slot is given a reference to a new variable.
  Refuse,  // Fail, whatever `strict refs` says.
  Probe,   // For `defined`: like Fail, but a name that has no glob gives null rather than making one.
};

// `sigil` is $ @ % or *. It may run Perl.
Ref<Referent> dereference(Value& slot, char sigil, Missing missing);
// The sub that a value names, without regard to `strict refs`; null if there is none.
Ref<Code> find_code(const Value& plain);
// The same for \&name, which declares it if need be.
Ref<Code> declared_code(const Value& plain);
// What to run for a call of that value: a defined sub, perhaps an AUTOLOAD. Fails if there is none.
Ref<Code> callable(const Value& plain);
// The same without regard to `strict refs`; null if there is none.
Ref<Code> runnable_code(const Value& plain);
// The AUTOLOAD that stands in for `name` of that package, with $AUTOLOAD set; or null.
Code* autoload(Code* found, std::string_view package, const String& name);

}  // namespace skein
