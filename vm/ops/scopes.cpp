// `local` and `defer`, and undoing them.
#include "vm/exec/saved.hpp"
#include "vm/ops/handler.hpp"

namespace skein::op {
namespace {

Localizing purpose_of(const Op* op) { return op->has(Op::AssignedTo) ? Localizing::ToAssign : Localizing::Plain; }

}  // namespace

const Op* local_variable(const Op* op, Frame& frame) {
  Glob& glob = frame[op->b].as<Glob>();
  switch (op->sigil) {
    case '$': local_scalar(frame, glob, purpose_of(op)); return put(op, frame, alias(glob.scalar()));
    case '@': local_array(frame, glob); return put(op, frame, Value::reference(glob.array()));
    case '%': local_hash(frame, glob); return put(op, frame, Value::reference(glob.hash()));
    default: local_glob(frame, glob); return put(op, frame, Value::reference(glob));
  }
}

const Op* local_for_loop(const Op* op, Frame& frame) {
  local_scalar(frame, frame[op->b].as<Glob>(), Localizing::ToBind);
  return op + 1;
}

const Op* local_element(const Op* op, Frame& frame) {
  const Ref<Referent> container = container_operand(op, frame[op->b]);
  return put(op, frame, Value::owning(Tag::Box, skein::local_element(frame, *container, frame[op->c], purpose_of(op))));
}

const Op* local_slot(const Op* op, Frame& frame) {
  skein::local_slot(frame, frame[op->a]);
  return op + 1;
}

const Op* defer(const Op* op, Frame& frame) {
  skein::defer(frame, frame[op->b].as<Code>());
  return op + 1;
}

const Op* restore(const Op* op, Frame& frame) {
  frame.restore(frame.region());
  return op + 1;
}

}  // namespace skein::op
