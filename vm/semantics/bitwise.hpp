// The bitwise operators and shifts, once overloading has been ruled out. Operands are slots without magic, or plain.
#pragma once

#include "vm/semantics/operators.hpp"

namespace skein {

// Whether this operand is enough to make & | ^ or ~ work on numbers.
bool uses_numbers(const Value& operand, Variant variant);
// & | ^ and &. |. ^.
Value combine_bits(Overload operation, const Value& left, const Value& right, Variant variant);
// ~ and ~.
Value complement_bits(Overload operation, const Value& operand, Variant variant);
Value shift_bits(Overload operation, const Value& left, const Value& right, Variant variant);

}  // namespace skein
