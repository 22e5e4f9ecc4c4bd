// Single elements of arrays and hashes.
#pragma once

#include "vm/ops/handler.hpp"

namespace skein::op {

const Op* element_slow(const Op* op, Frame& frame);
const Op* store_slow(const Op* op, Frame& frame, Value&& value);
const Op* vivify_slow(const Op* op, Frame& frame);
const Op* place_slow(const Op* op, Frame& frame);
const Op* modify_slow(const Op* op, Frame& frame, Value* slot);

// The slot of an element that is within a plain array, or null. It may be Absent.
[[gnu::always_inline]] inline Value* array_slot(const Op* op, Frame& frame, unsigned excluded) {
  Array* array = plain_array(frame[op->b], excluded);
  const Value& key = peek(frame[op->c]);
  if (!array || !key.is_int()) return nullptr;
  const std::size_t index = key.as_int() < 0 ? key.as_int() + array->size() : key.as_int();
  return index < array->size() ? &(*array)[index] : nullptr;
}

// The slot of an element of a plain hash, created if need be, or null.
[[gnu::always_inline]] inline Value* writable_hash_slot(const Op* op, Frame& frame) {
  Hash* hash = plain_hash(frame[op->b], unwritable);
  const Value& key = peek(frame[op->c]);
  if (!hash || !key.is_string()) return nullptr;
  Value* known = space_of(op->c) == Space::Constant ? hash->find(key.as_string(), frame.cell_after(op->c)) : nullptr;
  return known ? known : &hash->slot(key.as_string());
}

[[gnu::always_inline]] inline Value* writable_slot(const Op* op, Frame& frame) {
  return op->has(Op::OfHash) ? writable_hash_slot(op, frame) : array_slot(op, frame, unwritable);
}

[[gnu::always_inline]] inline const Op* array_element(const Op* op, Frame& frame) {
  const Value* slot = array_slot(op, frame, unreadable);
  return slot ? put(op, frame, load(*slot)) : element_slow(op, frame);
}

[[gnu::always_inline]] inline const Op* hash_field(const Op* op, Frame& frame) {
  const Hash* hash = plain_hash(frame[op->b], unreadable);
  const Value* slot = hash ? hash->find(frame[op->c].as_string(), frame.cell_after(op->c)) : nullptr;
  if (slot) return put(op, frame, load(*slot));
  return hash && !hash->has(Referent::ReadOnly) ? put(op, frame, {}) : element_slow(op, frame);
}

[[gnu::always_inline]] inline const Op* hash_element(const Op* op, Frame& frame) {
  const Hash* hash = plain_hash(frame[op->b], unreadable | Referent::ReadOnly);
  const Value& key = peek(frame[op->c]);
  if (!hash || !key.is_string()) return element_slow(op, frame);
  const Value* slot = hash->find(key.as_string());
  return put(op, frame, slot ? load(*slot) : Value());
}

[[gnu::always_inline]] inline const Op* array_store(const Op* op, Frame& frame) {
  Value value = consume(op, frame[op->d]);
  Value* slot = array_slot(op, frame, unwritable);
  if (!slot) return store_slow(op, frame, Value(std::move(value)));
  assign(*slot, std::move(value));
  return op + 1;
}

inline const Op* hash_store(const Op* op, Frame& frame) {
  Value value = consume(op, frame[op->d]);
  Value* slot = writable_hash_slot(op, frame);
  if (!slot) return store_slow(op, frame, std::move(value));
  assign(*slot, std::move(value));
  return op + 1;
}

[[gnu::always_inline]] inline const Op* element_vivify(const Op* op, Frame& frame) {
  const Value* slot = writable_slot(op, frame);
  return slot && peek(*slot).is_reference() ? put(op, frame, Value(peek(*slot))) : vivify_slow(op, frame);
}

inline const Op* element_place(const Op* op, Frame& frame) {
  const Value& container = peek(frame[op->b]);
  const Value& key = peek(frame[op->c]);
  const bool is_plain = container.is(op->has(Op::OfHash) ? Tag::HashRef : Tag::ArrayRef) &&
                        !container.referent().has(Referent::OverloadsDeref);
  if (!is_plain || !(key.is_int() || key.is_string())) return place_slow(op, frame);
  Value* pair = &frame[op->d];
  pair[0] = container;
  pair[1] = key;
  return put(op, frame, Value::place(Tag::ElementPlace, pair));
}

// Null unless it is an addition or a subtraction of integers that does not overflow.
[[gnu::always_inline]] inline const Op* add_to_element(const Op* op, Frame& frame, Value& element) {
  const Value& right = peek(frame[op->d]);
  const bool adds = op->operation == Overload::Add || op->operation == Overload::Increment;
  const bool subtracts =
      (op->operation == Overload::Subtract || op->operation == Overload::Decrement) && element.is_int();
  if (!(adds || subtracts) || !right.is_int() || !(element.is_int() || element.is(Tag::Undef))) return nullptr;
  const std::int64_t old = element.is_int() ? element.as_int() : 0;
  std::int64_t sum = 0;
  if (adds ? __builtin_add_overflow(old, right.as_int(), &sum) : __builtin_sub_overflow(old, right.as_int(), &sum))
    return nullptr;
  element.overwrite(sum);
  return put(op, frame, op->code == OpCode::element_post_step ? old : sum);
}

[[gnu::always_inline]] inline const Op* element_modify(const Op* op, Frame& frame) {
  Value* slot = writable_slot(op, frame);
  const Op* next = slot ? add_to_element(op, frame, unguarded(*slot)) : nullptr;
  return next ? next : modify_slow(op, frame, slot);
}

[[gnu::always_inline]] inline const Op* element_post_step(const Op* op, Frame& frame) {
  return element_modify(op, frame);
}

}  // namespace skein::op
