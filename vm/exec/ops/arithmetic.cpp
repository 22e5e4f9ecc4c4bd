#include "vm/exec/ops/arithmetic.hpp"

#include "vm/exec/overload_operand.hpp"

namespace skein::op {

const Op* binary(const Op* op, Frame& frame) {
  if (!op->has(Op::Modifies))
    return put(op, frame, skein::binary(op->operation, frame[op->b], frame[op->c], op->variant));
  modify(op->operation, frame[op->a], frame[op->c], op->variant);
  return op + 1;
}

const Op* power(const Op* op, Frame& frame) {
  const Value &base = peek(frame[op->b]), &exponent = peek(frame[op->c]);
  if (base.is_num() && exponent.is_int() && exponent.as_int() == 2 && is_modest(base.as_num() * base.as_num()))
    return put(op, frame, base.as_num() * base.as_num());
  return base.is_number() && exponent.is_number() ? put(op, frame, power_numbers(base, exponent)) : binary(op, frame);
}

const Op* unary(const Op* op, Frame& frame) {
  const Value& operand = peek(frame[op->b]);
  if (op->operation == Overload::Int && operand.is_num() && is_modest(operand.as_num()) &&
      (operand.as_num() > 0 || operand.as_num() <= -1))
    return put(op, frame, static_cast<std::int64_t>(operand.as_num()));
  return put(op, frame, skein::unary(op->operation, frame[op->b], op->variant));
}

const Op* post_step_slow(const Op* op, Frame& frame) {
  Value& variable = frame[op->b];
  Value old = load(variable);
  step_from(op->operation, variable, old);
  return put(op, frame, old.is_defined() || op->operation == Overload::Decrement ? std::move(old) : Value(0));
}

const Op* isa(const Op* op, Frame& frame) {
  const Value object = load(frame[op->b]), name = load(frame[op->c]);
  return put(op, frame, object.blessed() && truth(skein::call_method("isa", {object, name})));
}

}  // namespace skein::op
