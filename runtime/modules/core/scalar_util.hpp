// Scalar::Util and Sub::Util, and the questions about references that `builtin` asks too.
#pragma once

#include "vm/object/scalar.hpp"

namespace skein {

// List::Util loads both.
void define_scalar_util();
void define_sub_util();

// Each gives undef if the value is not an object, or not a reference.
Value blessed_name(const Value& value);
Value reference_address(const Value& value);
Value reference_type_name(const Value& value);

// Unlike Scalar's own methods, these fail or warn where Perl's do.
void weaken_variable(Scalar& variable);
void unweaken_variable(Scalar& variable);

}  // namespace skein
