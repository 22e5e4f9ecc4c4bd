#include "vm/exec/ops/control.hpp"

#include "vm/exec/failure.hpp"
#include "vm/exec/ops/lists.hpp"

namespace skein::op {
namespace {

const Op* begin_array(const Op* op, Frame& frame, Ref<Array> array, std::int64_t limit) {
  Value* state = &frame[op->a];
  state[0] = Value::owning(Tag::ArrayRef, std::move(array));
  state[1] = 0;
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

// With Alternate, elements that are added meanwhile are left out.
const Op* begin_items(const Op* op, Frame& frame) {
  if (op->has(Op::InScratch)) {
    Ref<Array> items = Array::make(run_of(op, frame));
    drop_run(op, frame);
    return begin_array(op, frame, std::move(items), private_items);
  }
  const Ref<Array> array = array_operand(op, frame[op->b]);
  return begin_array(op, frame, array, op->has(Op::Alternate) ? static_cast<std::int64_t>(size_of(*array)) : no_limit);
}

const Op* iterate_array(const Op* op, Frame& frame) {
  Value* state = &frame[op->b];
  Array& array = state[0].as<Array>();
  Value& variable = frame[op->a];
  const std::int64_t index = state[1].as_int(), limit = state[2].as_int();
  const bool is_tied = array.has(Referent::Magical);
  // The element that the loop had boxed goes back to being inline, unless the body has kept hold of it.
  variable.clear();
  if (op->has(Op::Aliases) && index > 0 && static_cast<std::size_t>(index) <= array.size())
    unbox_if_unique(array[index - 1]);
  const auto size = static_cast<std::int64_t>(is_tied ? size_of(array) : array.size());
  if (index >= size || (limit != private_items && index >= limit)) {
    if (op->has(Op::Negated)) variable = alias(*Scalar::make_read_only({}));
    return op + 1;
  }
  state[1].overwrite(index + 1);
  if (limit == private_items) variable.overwrite(std::move(array[index]));
  else if (is_tied || array[index].is(Tag::Absent)) variable = Value::owning(Tag::Box, deferred_element(array, index));
  else variable.overwrite(op->has(Op::Aliases) ? alias(skein::box(array[index])) : Value(array[index]));
  return op->has(Op::Negated) ? op + 1 : jump(op, frame);
}

const Op* bind_global(const Op* op, Frame& frame) {
  frame[op->b].as<Glob>().body->scalar = std::move(frame[op->c]);
  return op + 1;
}

// With Alternate it goes to $@ instead.
const Op* catch_error(const Op* op, Frame& frame) {
  ThreadVariables& variables = thread_variables();
  Value error = std::exchange(variables.unwind, {}).payload;
  if (!op->has(Op::Alternate)) return put(op, frame, std::move(error));
  variables.error = std::move(error);
  return op + 1;
}

}  // namespace skein::op
