// Moving values between slots, and reaching package variables.
#pragma once

#include "vm/ops/handler.hpp"

namespace skein::op {

[[gnu::always_inline]] inline const Op* move(const Op* op, Frame& frame) { return put(op, frame, load(frame[op->b])); }

[[gnu::always_inline]] inline const Op* take(const Op* op, Frame& frame) {
  return put(op, frame, Value(std::move(frame[op->b])));
}

[[gnu::always_inline]] inline const Op* clear(const Op* op, Frame& frame) {
  Value* first = &frame.slot(op->a);
  Frame::clear(first, first + op->d);
  return op + 1;
}

inline const Op* box(const Op* op, Frame& frame) { return put(op, frame, alias(skein::box(frame[op->b]))); }

[[gnu::always_inline]] inline const Op* place(const Op* op, Frame& frame) {
  return put(op, frame, Value::place(Tag::Place, &frame[op->b]));
}

[[gnu::always_inline]] inline const Op* global(const Op* op, Frame& frame) {
  return put(op, frame, load(frame[op->b].as<Glob>().body->scalar));
}

inline const Op* global_variable(const Op* op, Frame& frame) {
  Glob& glob = frame[op->b].as<Glob>();
  switch (op->sigil) {
    case '$': return put(op, frame, alias(glob.scalar()));
    case '@': return put(op, frame, Value::reference(glob.array()));
    case '%': return put(op, frame, Value::reference(glob.hash()));
    default: return put(op, frame, Value::reference(glob));
  }
}

}  // namespace skein::op
