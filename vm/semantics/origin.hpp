// An op works on a copy of an element or a global, where perl works on the variable. The rare cases that can tell the
// difference find the variable again, from the op that made the copy.
#pragma once

#include "vm/object/value.hpp"

namespace skein {

// The slot of the variable that an operand of the running op is, or is a copy of. Null if there is none, or if it has
// since been given another value. Any other address, even that of a Value which has gone, gives null.
Value* origin_of(const Value* operand);

}  // namespace skein
