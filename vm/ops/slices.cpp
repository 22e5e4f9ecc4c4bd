// Slices of arrays and hashes. They differ only in what they make of each element.
#include "vm/ops/deletion.hpp"
#include "vm/ops/lvalues.hpp"

namespace skein::op {
namespace {

template <class Action>
const Op* replace_keys(const Op* op, Frame& frame, const Action& action) {
  const Ref<Referent> container = container_operand(op, frame[op->c]);
  const auto item = [&](const Value& key) {
    if (op->has(Op::OfHash)) return action(static_cast<Hash&>(*container), key);
    return action(static_cast<Array&>(*container), to_int(key));
  };
  const std::size_t mark = mark_at(op->b, frame);
  if (op->sigil != '%') {
    for (Value& key : paced(frame.scratch.from(mark))) key = item(key);
    return op + 1;
  }
  refuse_assignment(op->has(Op::OfHash) ? "key/value hash slice" : "index/value array slice", op, frame);
  List keys;
  keys.take(frame.scratch.from(mark));
  frame.scratch.truncate(mark);
  for (const Value& key : paced(keys)) {
    frame.scratch.push(key);
    frame.scratch.push(item(key));
  }
  return op + 1;
}

}  // namespace

const Op* slice(const Op* op, Frame& frame) {
  return replace_keys(op, frame, [&](auto& container, const auto& key) {
    return op->has(Op::Aliases) ? Value::owning(Tag::Box, element(container, key)) : fetch(container, key);
  });
}

const Op* vivify_slice(const Op* op, Frame& frame) {
  return replace_keys(op, frame, [](auto& container, const auto& key) {
    Value value = fetch(container, key);
    if (!value.is_defined() && !container.has(Referent::Magical)) element(container, key);
    return value;
  });
}

const Op* deferred_slice(const Op* op, Frame& frame) {
  return replace_keys(op, frame, [](auto& container, const auto& key) {
    return Value::owning(Tag::Box, skein::deferred_element(container, key));
  });
}

const Op* local_slice(const Op* op, Frame& frame) {
  return replace_keys(op, frame, [&](auto& container, const auto& key) {
    return Value::owning(Tag::Box, skein::local_element(frame, container, key, Localizing::Plain));
  });
}

const Op* delete_slice(const Op* op, Frame& frame) {
  return replace_keys(op, frame,
                      [&](auto& container, const auto& key) { return deleted_element(op, frame, container, key); });
}

}  // namespace skein::op
