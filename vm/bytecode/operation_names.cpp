#include "vm/bytecode/operation_names.hpp"

namespace skein {

std::string_view operation_name(Overload operation) {
  using enum Overload;
  static constexpr std::pair<Overload, std::string_view> names[] = {
      {Increment, "preincrement (++)"},
      {Decrement, "predecrement (--)"},
      {Not, "not"},
      {Abs, "abs"},
      {Negate, "negation (-)"},
      {Int, "int"},
      {Less, "numeric lt (<)"},
      {LessEqual, "numeric le (<=)"},
      {Greater, "numeric gt (>)"},
      {GreaterEqual, "numeric ge (>=)"},
      {Equal, "numeric eq (==)"},
      {NotEqual, "numeric ne (!=)"},
      {StringLess, "string lt"},
      {StringLessEqual, "string le"},
      {StringGreater, "string gt"},
      {StringGreaterEqual, "string ge"},
      {StringEqual, "string eq"},
      {StringNotEqual, "string ne"},
      {Add, "addition (+)"},
      {Subtract, "subtraction (-)"},
      {Multiply, "multiplication (*)"},
      {Divide, "division (/)"},
      {Modulo, "modulus (%)"},
      {Power, "exponentiation (**)"},
      {ShiftLeft, "left bitshift (<<)"},
      {ShiftRight, "right bitshift (>>)"},
      {BitAnd, "bitwise and (&)"},
      {BitOr, "bitwise or (|)"},
      {BitXor, "bitwise xor (^)"},
      {StringAnd, "string bitwise and (&.)"},
      {StringOr, "string bitwise or (|.)"},
      {StringXor, "string bitwise xor (^.)"},
      {Compare, "numeric comparison (<=>)"},
      {StringCompare, "string comparison (cmp)"},
      {Complement, "1's complement (~)"},
      {StringComplement, "string 1's complement (~)"},
      {Atan2, "atan2"},
      {Cos, "cos"},
      {Sin, "sin"},
      {Exp, "exp"},
      {Log, "log"},
      {Sqrt, "sqrt"},
      {Repeat, "repeat (x)"},
      {Concat, "concatenation (.) or string"},
      {SmartMatch, "smart match"},
  };
  for (const auto& [key, name] : names)
    if (key == operation) return name;
  return "operator";
}

std::string integer_operation_name(Overload operation) {
  using enum Overload;
  constexpr std::string_view numeric = "numeric ";
  const std::string_view name = operation_name(operation);
  if (name.starts_with(numeric)) return "integer " + std::string(name.substr(numeric.size()));
  return (operation == Negate || (operation >= Add && operation <= Modulo) ? "integer " : "") + std::string(name);
}

std::string builtin_description(std::string_view name) {
  static constexpr std::pair<std::string_view, std::string_view> names[] = {
      {"join", "join or string"},
      {"readline", "<HANDLE>"},
      {"<<>>", "<HANDLE>"},
      {"ref", "reference-type operator"},
      {"pos", "match position"},
      {"readpipe", "quoted execution (``, qx)"},
      {"eof()", "eof"},
      {"sselect", "select system call"},
      {"prototype", "subroutine prototype"},
      {"reset", "symbol reset"},
  };
  if (name.starts_with('\\')) name.remove_prefix(1);
  if (name.ends_with('=')) name.remove_suffix(1);
  for (const auto& [key, description] : names)
    if (key == name) return std::string(description);
  return std::string(name);
}

}  // namespace skein
