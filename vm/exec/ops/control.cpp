#include "vm/exec/ops/control.hpp"

#include "vm/exec/failure.hpp"
#include "vm/exec/ops/lists.hpp"

namespace skein::op {
namespace {

const Op* begin_array(const Op* op, Frame& frame, Ref<Array> array, std::int64_t limit, std::int64_t first = 0) {
  Value* state = &frame[op->a];
  state[0] = Value::owning(Tag::ArrayRef, std::move(array));
  state[1] = first;
  state[2] = limit;
  return op + 1;
}

constexpr std::int64_t no_limit = std::numeric_limits<std::int64_t>::max();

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
  return begin_array(op, frame, Array::make(items), private_items);
}

// With Alternate, elements that are added meanwhile are left out. With Negated it starts at the end.
const Op* begin_items(const Op* op, Frame& frame) {
  if (op->has(Op::InScratch)) {
    Ref<Array> items = Array::make(run_of(op, frame));
    drop_run(op, frame);
    return begin_array(op, frame, std::move(items), op->has(Op::Takes) ? private_items : temporary_items);
  }
  const Ref<Array> array = array_operand(op, frame[op->b]);
  if (!op->has(Op::Alternate | Op::Negated)) return begin_array(op, frame, array, no_limit);
  const auto size = static_cast<std::int64_t>(size_of(*array));
  return op->has(Op::Negated) ? begin_array(op, frame, array, backwards, size - 1)
                              : begin_array(op, frame, array, size);
}

const Op* iterate_array(const Op* op, Frame& frame) {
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
    variable = op->has(Op::Negated) ? alias(*Scalar::make_read_only({})) : Value();
    return op + 1;
  }
  state[1].overwrite(index + step);
  if (is_own) take_item(variable, array, index, limit);
  else if (is_tied || index >= size || array[index].is(Tag::Absent))
    variable = Value::owning(Tag::Box, deferred_element(array, index));
  else variable.overwrite(op->has(Op::Aliases) ? alias(skein::box(array[index])) : Value(array[index]));
  return op->has(Op::Negated) ? op + 1 : jump(op, frame);
}

// The item of the round before is left in c, where the loop's next step looks for it.
const Op* bind_global(const Op* op, Frame& frame) {
  frame[op->b].as<Glob>().body->scalar.swap(frame[op->c]);
  if (frame[op->c].is_box()) frame[op->c].clear();
  return op + 1;
}

// With Alternate it goes to $@ instead.
const Op* catch_error(const Op* op, Frame& frame) {
  ThreadVariables& variables = thread_variables();
  Value error = std::exchange(variables.unwind, {}).payload;
  if (!op->has(Op::Alternate)) return put(op, frame, std::move(error));
  if (machine().has_tied_specials) machine().glob("@").scalar().set(error);
  variables.error = std::move(error);
  return op + 1;
}

}  // namespace skein::op
