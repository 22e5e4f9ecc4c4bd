// This folder is what Perl's operators mean, whoever runs them: arithmetic, conversion, overloading, methods,
// dereferencing, warnings, destructors, sprintf and pack.
//
// Perl's scalar operators in full: magic, overloading, warnings and all. Handlers come here when their fast paths do
// not apply, and so do the constant folder and native modules. Operands are slots or plain values.
#pragma once

#include "vm/object/overload.hpp"

namespace skein {

// An operator is named by its key in an overload table.
Value binary(Overload operation, const Value& left, const Value& right, Variant variant = Variant::Standard);
// Negate, Not, Complement, StringComplement, Abs, Int, Sqrt and the other functions that can be overloaded.
Value unary(Overload operation, const Value& operand, Variant variant = Variant::Standard);
// `target op= right`, given `op`.
void modify(Overload operation, Value& target, const Value& right, Variant variant = Variant::Standard);
// ++ (Increment) or -- (Decrement).
void step(Overload operation, Value& target);

// `target .= text`, in place if it can be.
void append(Value& target, TextView text);

// The arithmetic itself, on Ints, UInts and Nums: exact while the result fits 64 bits.
Value add_numbers(const Value& left, const Value& right);
Value subtract_numbers(const Value& left, const Value& right);
Value multiply_numbers(const Value& left, const Value& right);
Value divide_numbers(const Value& left, const Value& right);
Value modulo_numbers(const Value& left, const Value& right);
Value power_numbers(const Value& left, const Value& right);
std::optional<int> compare_numbers(const Value& left, const Value& right);  // Nothing if either is NaN.

}  // namespace skein
