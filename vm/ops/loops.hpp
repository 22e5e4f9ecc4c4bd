// The loops of `foreach`, `map` and `grep`. A loop's state is a next and a last Int; or an array, a position in it, and
// where to stop.
#pragma once

#include "vm/ops/control.hpp"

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

[[gnu::always_inline]] inline const Op* iterate(const Op* op, Frame& frame) {
  Value* state = &frame.slot(op->b);
  if (!state[0].is_int()) return iterate_array(op, frame);
  const std::int64_t next = state[0].as_int();
  if (next > state[1].as_int()) return op + 1;
  state[0].overwrite(next + 1);
  put(op, frame, next);
  return jump(op, frame);
}

}  // namespace skein::op
