// Jumps and loops.
#pragma once

#include "vm/exec/ops/arithmetic.hpp"

namespace skein::op {

// These stand in place of a loop's limit.
constexpr std::int64_t private_items = -1;    // The array is the loop's own, to take items from.
constexpr std::int64_t temporary_items = -2;  // The same, but they are put back, to last as long as the statement.
constexpr std::int64_t backwards = -3;        // The position counts down.

// Moves an item from the loop's own array to its variable. An alias leaves Absent behind it, and is not put back.
[[gnu::always_inline]] inline void take_item(Value& variable, Array& items, std::size_t index, std::int64_t limit) {
  if (limit == temporary_items && index > 0 && items[index - 1].is(Tag::Undef)) items[index - 1].swap(variable);
  const bool is_alias = items[index].is_box();
  variable = std::move(items[index]);
  if (is_alias) items[index].overwrite(Value::absent());
}

// Where $_ was only a copy of an element, its use as a number still has to show there.
[[gnu::always_inline]] inline void carry_mark_back(const Value& copy, const Value& element) {
  if (copy.is(Tag::NumericStr) && element.is(Tag::Str) && copy.counted() == element.counted())
    element.mark_used_as_number();
}

const Op* iterate_array(const Op* op, Frame& frame);

[[gnu::always_inline]] inline const Op* jump(const Op* op, Frame& /*frame*/) {
  tick();
  return op + op->d;
}

[[gnu::always_inline]] inline const Op* branch(const Op* op, Frame& frame, bool holds) {
  return holds != op->has(Op::Negated) ? jump(op, frame) : op + 1;
}

[[gnu::always_inline]] inline const Op* jump_if(const Op* op, Frame& frame) {
  Value& operand = frame[op->b];
  const bool holds = truth(operand);
  if (op->has(Op::Takes)) operand.clear();
  return branch(op, frame, holds);
}

[[gnu::always_inline]] inline const Op* jump_if_defined(const Op* op, Frame& frame) {
  Value& operand = frame[op->b];
  const bool holds = is_defined(operand);
  if (op->has(Op::Takes)) operand.clear();
  return branch(op, frame, holds);
}

template <class Test>
[[gnu::always_inline]] inline const Op* jump_if_numbers(const Op* op, Frame& frame) {
  if (std::int64_t x = 0, y = 0; read_integer(frame[op->b], x) && read_integer(frame[op->c], y)) [[likely]]
    return branch(op, frame, Test()(x, y));
  if (double x = 0, y = 0; as_doubles(peek(frame[op->b]), peek(frame[op->c]), x, y))
    return branch(op, frame, Test()(x, y));
  return branch(op, frame, compare_slow(op, frame));
}

[[gnu::always_inline]] inline const Op* jump_if_less(const Op* op, Frame& frame) {
  return jump_if_numbers<std::less<>>(op, frame);
}
[[gnu::always_inline]] inline const Op* jump_if_less_equal(const Op* op, Frame& frame) {
  return jump_if_numbers<std::less_equal<>>(op, frame);
}
[[gnu::always_inline]] inline const Op* jump_if_greater(const Op* op, Frame& frame) {
  return jump_if_numbers<std::greater<>>(op, frame);
}
[[gnu::always_inline]] inline const Op* jump_if_greater_equal(const Op* op, Frame& frame) {
  return jump_if_numbers<std::greater_equal<>>(op, frame);
}
// These two are also != and ne, with Negated turned round.
[[gnu::always_inline]] inline const Op* jump_if_equal(const Op* op, Frame& frame) {
  return jump_if_numbers<std::equal_to<>>(op, frame);
}
[[gnu::always_inline]] inline const Op* jump_if_same_string(const Op* op, Frame& frame) {
  const Value &left = peek(frame[op->b]), &right = peek(frame[op->c]);
  return branch(op, frame,
                are_comparable_strings(left, right) ? have_same_bytes(left, right) : compare_slow(op, frame));
}

inline const Op* wantarray(const Op* op, Frame& frame) {
  return put(op, frame, frame.want == Want::Void ? Value() : Value(frame.want == Want::List));
}

// The state is a next and a last Int; or an array, a position in it, and for `map` and `grep` where to stop.
// With Negated it fetches another variable of `for my ($k, $v)`: it never jumps, and gives undef past the end.
[[gnu::always_inline]] inline const Op* iterate(const Op* op, Frame& frame) {
  Value* state = &frame.slot(op->b);
  if (!state[0].is_int()) return iterate_array(op, frame);
  const std::int64_t next = state[0].as_int();
  if (next > state[1].as_int()) return op + 1;
  state[0].overwrite(next + 1);
  put(op, frame, next);
  return jump(op, frame);
}

inline const Op* clear_error(const Op* op, Frame& /*frame*/) {
  ThreadVariables* variables = thread_state().variables_if_any();
  if (variables && !(variables->error.is_string() && variables->error.as_string().size() == 0)) variables->error = "";
  return op + 1;
}

}  // namespace skein::op
