// The arithmetic behind operators.hpp that only its own dispatch needs. Operands are Ints, UInts or Nums.
#pragma once

#include "vm/semantics/operators.hpp"

namespace skein {

constexpr std::string_view division_by_zero = "Illegal division by zero", modulus_zero = "Illegal modulus zero";

// + - * / % under `use integer`, where results wrap round.
std::int64_t integer_arithmetic(Overload operation, std::int64_t left, std::int64_t right);
Value negate_number(const Value& number);
// Abs, Int, Sqrt, Log, Exp, Sin or Cos.
Value numeric_function(Overload function, const Value& number);

// The right operand of `x`. It warns if that is no count, and then gives zero.
std::size_t repeat_count(const Value& slot);

}  // namespace skein
