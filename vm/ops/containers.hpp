// Whole arrays and hashes.
#pragma once

#include "vm/ops/handler.hpp"

namespace skein::op {

std::int64_t array_size_slow(const Op* op, Frame& frame);
const Op* remove_slow(const Op* op, Frame& frame, Value (*remove)(Array&));
const Op* add_slow(const Op* op, Frame& frame, void (*add)(Array&, Values));

// `pairs` are moved. Warns if one is incomplete.
void assign_pairs(Hash& hash, Values pairs, std::string_view what = "hash assignment");

[[gnu::always_inline]] inline const Op* array_size(const Op* op, Frame& frame) {
  const Array* array = plain_array(frame[op->b], unreadable);
  return put(op, frame, array ? static_cast<std::int64_t>(array->size()) : array_size_slow(op, frame));
}

[[gnu::always_inline]] inline const Op* last_index(const Op* op, Frame& frame) {
  const Array* array = plain_array(frame[op->b], unreadable);
  return put(op, frame, (array ? static_cast<std::int64_t>(array->size()) : array_size_slow(op, frame)) - 1);
}

inline const Op* put_removed(const Op* op, Frame& frame, Value slot) {
  return put(op, frame,
             (slot.is_box() && !op->has(Op::Aliases)) || slot.is(Tag::Absent) ? load(slot) : std::move(slot));
}

inline const Op* shift(const Op* op, Frame& frame) {
  Array* array = plain_array(frame[op->b], unwritable);
  return array && array->size() > 0 ? put_removed(op, frame, array->shift()) : remove_slow(op, frame, skein::shift);
}

inline const Op* pop(const Op* op, Frame& frame) {
  Array* array = plain_array(frame[op->b], unwritable);
  return array && array->size() > 0 ? put_removed(op, frame, array->pop()) : remove_slow(op, frame, skein::pop);
}

inline const Op* append(const Op* op, Frame& frame) {
  Array* array = plain_array(frame[op->d], unwritable);
  if (!array || op->has(Op::InScratch) || op->c != 1) return add_slow(op, frame, skein::push);
  array->push(std::move(frame[op->b]));
  return put(op, frame, array->size());
}

}  // namespace skein::op
