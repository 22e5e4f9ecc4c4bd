// The read-only variables that stand for constants.
#pragma once

#include "vm/object/glob.hpp"

namespace skein {

// A box for a literal that is aliased or referenced.
Value literal_variable(const Value& value);

// A glob in no package, whose scalar has the value that the constant sub of that glob has now.
Ref<Glob> holder_of_constant(Glob& sub);

}  // namespace skein
