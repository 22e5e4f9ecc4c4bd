// Building and taking apart lists in the frame's scratch area.
#pragma once

#include "vm/ops/handler.hpp"

namespace skein::op {

// A plain value for one end of a range. An undefined one is still the slot's own, so that a warning can name it.
class RangeEnd {
 public:
  explicit RangeEnd(const Value& slot) : copy_(load(slot)), value_(peek(slot).is(Tag::Undef) ? peek(slot) : copy_) {}
  RangeEnd(const RangeEnd&) = delete;
  RangeEnd& operator=(const RangeEnd&) = delete;
  const Value& operator*() const { return value_; }

 private:
  const Value copy_;
  const Value& value_;
};

// The items from..to, which may be strings.
void push_range(const Value& from, const Value& to, List& out);
// The bounds of from..to if it counts in integers.
std::optional<std::pair<std::int64_t, std::int64_t>> integer_range(const Value& from, const Value& to);

// Fills the new array or hash variable `slot`.
void unpack_rest(char sigil, Value& slot, Values moved);

[[gnu::always_inline]] inline const Op* mark(const Op* op, Frame& frame) {
  return put(op, frame, frame.scratch.size());
}

[[gnu::always_inline]] inline const Op* push(const Op* op, Frame& frame) {
  Value& item = frame[op->b];
  frame.scratch.push(op->has(Op::Places) ? Value::place(Tag::Place, &item) : consume(op, item));
  return op + 1;
}

inline const Op* unpack(const Op* op, Frame& frame) {
  const Values values = run_of(op, frame);
  Value* variables = &frame.slot(op->a);
  const std::size_t scalars = op->d - (op->sigil != '$');
  for (std::size_t index = 0; index < scalars; ++index)
    assign(variables[index], index < values.size() ? std::move(values[index]) : Value());
  if (op->sigil != '$') unpack_rest(op->sigil, variables[scalars], values.subspan(std::min(scalars, values.size())));
  drop_run(op, frame);
  return op + 1;
}

}  // namespace skein::op
