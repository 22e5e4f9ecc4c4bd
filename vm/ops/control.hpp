// Jumps, and the ends of an `eval`.
#pragma once

#include "vm/ops/arithmetic.hpp"

namespace skein::op {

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

inline const Op* wantarray(const Op* op, Frame& frame) {
  return put(op, frame, frame.want == Want::Void ? Value() : Value(frame.want == Want::List));
}

inline const Op* clear_error(const Op* op, Frame& /*frame*/) {
  ThreadVariables* variables = thread_state().variables_if_any();
  if (variables && !(variables->error.is_string() && variables->error.as_string().size() == 0)) variables->error = "";
  return op + 1;
}

}  // namespace skein::op
