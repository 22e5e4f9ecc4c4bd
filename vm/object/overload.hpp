// `use overload`. A class's table is read from the methods with names like "(+" that overload.pm installs.
// vm/semantics implements the functions.
#pragma once

#include <array>
#include <optional>

#include "vm/object/code.hpp"

namespace skein {

// In the order of the bits that overloading.pm puts in $^H{overloading}. Each `op=` follows its `op`.
enum class Overload : std::uint8_t {
  Fallback,
  ToScalar,
  ToArray,
  ToHash,
  ToGlob,
  ToCode,
  Increment,
  Decrement,
  Bool,
  Number,
  String,
  Not,
  Copy,
  Abs,
  Negate,
  Iterate,
  Int,
  Less,
  LessEqual,
  Greater,
  GreaterEqual,
  Equal,
  NotEqual,
  StringLess,
  StringLessEqual,
  StringGreater,
  StringGreaterEqual,
  StringEqual,
  StringNotEqual,
  NoMethod,
  Add,
  AddAssign,
  Subtract,
  SubtractAssign,
  Multiply,
  MultiplyAssign,
  Divide,
  DivideAssign,
  Modulo,
  ModuloAssign,
  Power,
  PowerAssign,
  ShiftLeft,
  ShiftLeftAssign,
  ShiftRight,
  ShiftRightAssign,
  BitAnd,
  BitAndAssign,
  StringAnd,
  StringAndAssign,
  BitOr,
  BitOrAssign,
  StringOr,
  StringOrAssign,
  BitXor,
  BitXorAssign,
  StringXor,
  StringXorAssign,
  Compare,
  StringCompare,
  Complement,
  StringComplement,
  Atan2,
  Cos,
  Sin,
  Exp,
  Log,
  Sqrt,
  Repeat,
  RepeatAssign,
  Concat,
  ConcatAssign,
  SmartMatch,
  FileTest,
  Regex,
};
constexpr std::size_t overload_count = static_cast<std::size_t>(Overload::Regex) + 1;

// Which of an operator's meanings the pragmas have chosen.
enum class Variant : std::uint8_t {
  Standard,
  Integer,  // `use integer`
  Numeric,  // A bitwise operator under `use feature 'bitwise'`.
  NumericInteger,
};

struct OverloadTable : Object {
  enum class Fallback : std::uint8_t { Undefined, Yes, No };

  // Null if the class overloads nothing.
  static Ref<OverloadTable> build(Stash& package);
  Code* operator[](Overload operation) const { return methods[static_cast<std::size_t>(operation)].get(); }
  bool overloads_dereference() const;

  std::array<Ref<Code>, overload_count> methods;
  Fallback fallback = Fallback::Undefined;
};

// By `no overloading`, for the running statement.
bool is_switched_off(Overload operation);

// All of these take plain values, and give nothing if Perl's own operator should go ahead.
bool is_overloaded(const Value& value);
// Tries the method of either operand, then what can be derived from others, then `nomethod`.
std::optional<Value> overloaded_binary(Overload operation, const Value& left, const Value& right);
// Also for conversions (String, Number, Bool, Regex, ToArray...), and for FileTest with the letter as `argument`.
std::optional<Value> overloaded_unary(Overload operation, const Value& operand, const Value& argument = {});
// The method for exactly this operation, for callers that need another context than scalar.
Code* overload_method(Overload operation, const Value& operand);

}  // namespace skein
