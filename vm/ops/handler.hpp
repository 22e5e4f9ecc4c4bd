// This folder has a handler for each row of op_table.def, by family, and the standard loop that runs them.
//
// What handlers share. A handler runs one op and returns the next. Hot ones are inline in this folder's headers, each
// a fast path that names its slow one; the rest are in the .cpp files beside them.
#pragma once

#include "vm/exec/frame.hpp"
#include "vm/object/containers.hpp"
#include "vm/object/convert.hpp"
#include "vm/object/errors.hpp"
#include "vm/semantics/operators.hpp"

namespace skein::op {

#define DECLARE_Hot(name)
#define DECLARE_Cold(name) const Op* name(const Op* op, Frame& frame);
#define OP(name, operands, flags, effects, dispatch, description) DECLARE_##dispatch(name)
#include "vm/bytecode/op_table.def"
#undef OP

// What a handler that may leave its frame gives: the next op, or null, and the frame that it belongs to.
struct Next {
  [[gnu::always_inline]] Next(const Op* next_op, Frame& its_frame) : op(next_op), frame(&its_frame) {}
  [[gnu::always_inline]] Next(const Op* next_op)
      : op(next_op), frame(next_op ? static_cast<Frame*>(thread_state().interpreter->continuation()) : nullptr) {}
  operator const Op*() const { return op; }

  const Op* op;
  Frame* frame;
};

void replace(const Op* op, Value& target, Value&& result);

// Delivers an op's result to its operand a.
[[gnu::always_inline]] inline const Op* put(const Op* op, Frame& frame, Value&& result) {
  Value* target = &frame[op->a];
  if (target->is_counted()) [[unlikely]] {
    const bool is_plain_box = target->is_box() && op->has(Op::Assigns) && !target->as<Scalar>().has(Scalar::guarded);
    if (!is_plain_box || target->as<Scalar>().value.is_counted()) {
      Value moved = std::move(result);  // Only this path needs the result in memory.
      replace(op, *target, std::move(moved));
      return op + 1;
    }
    target = &target->as<Scalar>().value;
  }
  target->overwrite(std::move(result));
  return op + 1;
}

// Where a slot's value can be changed in place: the slot, or the inside of its box. A box that is guarded is left.
[[gnu::always_inline]] inline Value& unguarded(Value& slot) {
  return slot.is_box() && !slot.as<Scalar>().has(Scalar::guarded) ? slot.as<Scalar>().value : slot;
}

// The value operand of an op that may have the flag Takes.
[[gnu::always_inline]] inline Value consume(const Op* op, Value& operand) {
  return op->has(Op::Takes) ? std::move(operand) : load(operand);
}

// Counts towards the async check.
[[gnu::always_inline]] inline void tick() {
  Machine& vm = machine();
  if (--vm.budget <= 0) [[unlikely]]
    vm.diversion = Machine::diverted;
}

[[gnu::always_inline]] inline Want want_of(const Op* op, const Frame& frame) {
  const unsigned want = op->flags & Op::WantMask;
  return want == Op::WantOfCaller ? frame.want : static_cast<Want>(want);
}

[[gnu::always_inline]] inline std::size_t mark_at(Operand mark, const Frame& frame) { return frame[mark].as_int(); }

// An op's argument run. It stays where it is until `drop_run`.
[[gnu::always_inline]] inline Values run_of(const Op* op, Frame& frame) {
  return op->has(Op::InScratch) ? frame.scratch.from(mark_at(op->b, frame)) : Values(&frame.slot(op->b), op->c);
}
// A run of slots is left for the end of the statement to clear, like any temporary.
[[gnu::always_inline]] inline void drop_run(const Op* op, Frame& frame) {
  if (op->has(Op::InScratch)) frame.scratch.truncate(mark_at(op->b, frame));
}

// The container that an operand is or refers to, by the op's flags Direct and Vivifies.
Ref<Array> array_operand(const Op* op, Value& operand);
Ref<Hash> hash_operand(const Op* op, Value& operand);
inline Ref<Referent> container_operand(const Op* op, Value& operand) {
  return op->has(Op::OfHash) ? Ref<Referent>(hash_operand(op, operand)) : Ref<Referent>(array_operand(op, operand));
}

// The next op after the interpreter's continuation has changed: null unless that is a Frame.
const Op* resume();
// For an op that Leaves: carries out the pending unwind, or fails. To throw would take ten times as long as perl does.
const Op* go_on_unwinding();
const Op* fail_op(std::string_view message);

}  // namespace skein::op
