// Whole arrays and hashes.
#pragma once

#include "vm/exec/ops/handler.hpp"

namespace skein::op {

const Op* array_size_slow(const Op* op, Frame& frame);
const Op* shift_slow(const Op* op, Frame& frame);
const Op* append_slow(const Op* op, Frame& frame);

// `pairs` are moved. Warns if one is incomplete.
void assign_pairs(Hash& hash, Values pairs, std::string_view what = "hash assignment");

[[gnu::always_inline]] inline const Op* array_size(const Op* op, Frame& frame) {
  const Array* array = plain_array(frame[op->b], unreadable);
  if (!array) return array_size_slow(op, frame);
  return put(op, frame, static_cast<std::int64_t>(array->size()) - op->has(Op::Alternate));
}

inline const Op* shift(const Op* op, Frame& frame) {
  Array* array = plain_array(frame[op->b], unwritable);
  if (!array || array->size() == 0) return shift_slow(op, frame);
  Value slot = op->has(Op::Alternate) ? array->pop() : array->shift();
  return put(op, frame,
             (slot.is_box() && !op->has(Op::Aliases)) || slot.is(Tag::Absent) ? load(slot) : std::move(slot));
}

inline const Op* append(const Op* op, Frame& frame) {
  Array* array = plain_array(frame[op->d], unwritable);
  if (!array || op->has(Op::Alternate | Op::InScratch) || op->c != 1) return append_slow(op, frame);
  array->push(std::move(frame[op->b]));
  return put(op, frame, array->size());
}

}  // namespace skein::op
