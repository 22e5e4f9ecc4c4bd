// How arguments travel. @_ aliases its arguments, but the callee is known only at run time and most never write to
// them. So a call site passes *places*, which cost nothing, and the callee's entry either reads or aliases them:
//   Place         a variable: points to a slot of a suspended frame
//   ElementPlace  an element: points to two such slots, which hold its container and its key;
//                 or a substr: points to four, which hold undef, the variable as an argument, the offset and the length
//   Spread        all the elements of an array
// Other arguments are boxes or plain values. The run stays in the caller's frame until the call returns.
#pragma once

#include "vm/object/list.hpp"
#include "vm/object/scalar.hpp"

namespace skein {

Value read_element_place(const Value& argument);

// A plain copy. Not for a Spread.
[[gnu::always_inline]] inline Value read_argument(const Value& argument) {
  if (argument.is(Tag::Place)) return load(*argument.as_place());
  if (argument.is(Tag::ElementPlace)) [[unlikely]]
    return in_registers(read_element_place(argument));
  return load(argument);
}

[[gnu::always_inline]] inline void resolve_argument(Value& argument) {
  if (argument.is(Tag::Place) || argument.is(Tag::ElementPlace) || argument.is_box())
    argument = read_argument(argument);
}

// The same, if that runs no Perl and moves no other argument. False otherwise.
[[gnu::always_inline]] inline bool resolve_at_once(Value& argument) {
  if (!argument.is(Tag::Place))
    return !argument.is(Tag::ElementPlace) && !argument.is_box() && !argument.is(Tag::Spread);
  const Value& value = peek(*argument.as_place());
  if (value.is(Tag::Magic) || value.is(Tag::Absent)) return false;
  argument.overwrite(Value(value));
  return true;
}

// The variable itself, as a Box. Not for a Spread.
Value alias_argument(Value& argument);

enum class Passing : std::uint8_t { Copies, Aliases };
// Replaces each Spread from `mark` on by its elements.
void expand_spreads(List& list, std::size_t mark, Passing passing);
// Turns each argument into a plain value, or into a Box.
void resolve_arguments(Values run, Passing passing);

}  // namespace skein
