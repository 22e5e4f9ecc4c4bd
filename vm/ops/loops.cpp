#include "vm/ops/loops.hpp"

#include "vm/ops/lists.hpp"

namespace skein::op {
namespace {

const Op* begin(const Op* op, Frame& frame, Ref<Array> array, std::int64_t limit, std::int64_t first = 0) {
  Value* state = &frame[op->a];
  state[0] = Value::owning(Tag::ArrayRef, std::move(array));
  state[1] = first;
  state[2] = limit;
  return op + 1;
}

constexpr std::int64_t no_limit = std::numeric_limits<std::int64_t>::max();

Ref<Array> take_items(const Op* op, Frame& frame) { return Array::from_tail(frame.scratch, mark_at(op->b, frame)); }

// False if there is no item left.
[[gnu::always_inline]] inline bool bind_next(const Op* op, Frame& frame) {
  Value* state = &frame[op->b];
  Array& array = state[0].as<Array>();
  Value& variable = frame[op->a];
  const std::int64_t index = state[1].as_int(), limit = state[2].as_int(), step = limit == backwards ? -1 : 1;
  const bool is_tied = array.has(Referent::Magical), is_own = limit == private_items || limit == temporary_items;
  const auto previous = static_cast<std::size_t>(index - step);
  if (!is_own) {
    if (previous < array.size()) carry_mark_back(variable, array[previous]);
    variable.clear();
    // The element that the loop had boxed goes back to being inline, unless the body has kept hold of it.
    if (op->has(Op::Aliases) && previous < array.size()) unbox_if_unique(array[previous]);
  }
  const auto size = static_cast<std::int64_t>(is_tied && step > 0 ? size_of(array) : array.size());
  if (step < 0 ? index < 0 : index >= size || (!is_own && index >= limit)) {
    if (limit == temporary_items && index > 0 && array[previous].is(Tag::Undef)) array[previous].swap(variable);
    variable = Value();
    return false;
  }
  state[1].overwrite(index + step);
  if (is_own) take_item(variable, array, index, limit);
  else if (is_tied || index >= size || array[index].is(Tag::Absent))
    variable = Value::owning(Tag::Box, skein::deferred_element(array, index));
  else variable.overwrite(op->has(Op::Aliases) ? alias(skein::box(array[index])) : Value(array[index]));
  return true;
}

}  // namespace

const Op* begin_range(const Op* op, Frame& frame) {
  const Value from = load(frame[op->b]), to = load(frame[op->c]);
  if (const auto bounds = integer_range(from, to); bounds && bounds->second < no_limit) {
    Value* state = &frame[op->a];
    state[0] = bounds->first;
    state[1] = bounds->second;
    return op + 1;
  }
  List items;
  push_range(from, to, items);
  return begin(op, frame, Array::from_tail(items, 0), private_items);
}

const Op* begin_items(const Op* op, Frame& frame) { return begin(op, frame, take_items(op, frame), private_items); }

const Op* begin_temporaries(const Op* op, Frame& frame) {
  return begin(op, frame, take_items(op, frame), temporary_items);
}

const Op* begin_array(const Op* op, Frame& frame) {
  return begin(op, frame, array_operand(op, frame[op->b]), no_limit);
}

const Op* begin_present_elements(const Op* op, Frame& frame) {
  const Ref<Array> array = array_operand(op, frame[op->b]);
  return begin(op, frame, array, static_cast<std::int64_t>(size_of(*array)));
}

const Op* begin_reversed(const Op* op, Frame& frame) {
  const Ref<Array> array = array_operand(op, frame[op->b]);
  return begin(op, frame, array, backwards, static_cast<std::int64_t>(size_of(*array)) - 1);
}

const Op* iterate_array(const Op* op, Frame& frame) { return bind_next(op, frame) ? jump(op, frame) : op + 1; }

const Op* next_item(const Op* op, Frame& frame) {
  if (!bind_next(op, frame)) frame[op->a] = alias(*Scalar::make_read_only({}));
  return op + 1;
}

// The item of the round before is left in c, where the loop's next step looks for it.
const Op* bind_global(const Op* op, Frame& frame) {
  frame[op->b].as<Glob>().body->scalar.swap(frame[op->c]);
  if (frame[op->c].is_box()) frame[op->c].clear();
  return op + 1;
}

}  // namespace skein::op
