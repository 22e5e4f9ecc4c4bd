// Handing a variable's reads and writes to the methods of an object, as `perldoc perltie` describes.
// A variable here is a Scalar, an Array, a Hash, or a Glob that stands for its handle. None of these runs Perl.
#pragma once

#include "vm/object/value.hpp"

namespace skein {

// The variable must not be tied already. `object` is a blessed reference.
void tie_variable(Referent& variable, const Value& object);
// Brings back what the tie hid. It does nothing if the variable is not tied.
void untie_variable(Referent& variable);
// Undef if the variable is not tied.
Value tied_object(Referent& variable);
// The slot that holds that object, so that it can be weakened. Null if the variable is not tied.
Value* tied_object_slot(Referent& variable);

// Within its own FETCH or STORE a scalar is an ordinary variable, and untying it tells nobody.
bool is_inside_tie_method(Referent& variable);

// Such a tie does not count as a reference to its object, which would then never be freed.
bool is_self_tie(Referent& variable, const Value& object);

}  // namespace skein
