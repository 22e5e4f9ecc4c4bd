#include "vm/semantics/origin.hpp"

#include <functional>

#include "vm/exec/chain_walk.hpp"
#include "vm/exec/frame.hpp"
#include "vm/object/containers.hpp"
#include "vm/object/convert.hpp"

namespace skein {
namespace {

constexpr std::ptrdiff_t most_ops_searched = 64;

Value* element_in(const Value& container, const Value& subscript) {
  const Value& key = peek(subscript);
  if (const Hash* hash = plain_hash(container, unreadable | Referent::IsStash))
    return key.is_string() || key.is_int() ? hash->find(*to_string(key)) : nullptr;
  const Array* array = plain_array(container, unreadable);
  if (!array || !key.is_int()) return nullptr;
  const std::size_t index = key.as_int() < 0 ? key.as_int() + array->size() : key.as_int();
  return index < array->size() ? &(*array)[index] : nullptr;
}

Value* element_read_by(const Op* op, Frame& frame) {
  // The specialization ElementOfElement does not leave the inner container in its temporary.
  const bool ends_path = op != frame.body.ops.data() && op[-1].code == OpCode::element_vivify && op[-1].a == op->b;
  const Value* container = ends_path ? element_in(frame[op[-1].b], frame[op[-1].c]) : &frame[op->b];
  return container ? element_in(*container, frame[op->c]) : nullptr;
}

Value* argument_at(Frame& frame, std::size_t index) {
  if (index >= frame.arguments.size()) return nullptr;
  Value& argument = frame.arguments[index];
  if (argument.is(Tag::ElementPlace)) return element_in(argument.as_place()[0], argument.as_place()[1]);
  return argument.is(Tag::Place) ? argument.as_place() : argument.is_box() ? &argument : nullptr;
}

Value* slot_read_by(const Op* op, Frame& frame) {
  switch (op->code) {
    case OpCode::array_element:
    case OpCode::hash_element:
    case OpCode::hash_field: return element_read_by(op, frame);
    case OpCode::element_place: return element_in(frame[op->d], (&frame[op->d])[1]);
    case OpCode::global: return frame[op->b].is(Tag::Glob) ? &frame[op->b].as<Glob>().body->scalar : nullptr;
    case OpCode::argument: return argument_at(frame, frame.shifted + op->b);
    case OpCode::shift_argument: return argument_at(frame, frame.shifted - 1);
    case OpCode::move:
    case OpCode::place: {
      const bool is_variable = space_of(op->b) == Space::Slot ? index_of(op->b) < frame.body.arguments_slot()
                                                              : space_of(op->b) != Space::Constant;
      return is_variable || frame[op->b].is_box() ? &frame[op->b] : nullptr;
    }
    default: return nullptr;
  }
}

}  // namespace

Value* origin_of(const Value* operand) {
  Frame* running = as_frame(current_continuation());
  if (!running) return nullptr;
  Frame& frame = *running;
  if (std::less()(operand, frame.slots()) || !std::less()(operand, frame.slots() + frame.body.slot_count))
    return nullptr;
  const auto index = static_cast<std::size_t>(operand - frame.slots());
  if (index < frame.body.arguments_slot()) return frame.slots() + index;
  const Operand temporary = operand_at(Space::Slot, index);
  const Op* first = frame.pc - std::min(frame.pc - frame.body.ops.data(), most_ops_searched);
  bool may_be_skipped = true;  // The ops so far may be another branch of a `?:`.
  for (const Op* op = frame.pc; op-- != first;) {
    may_be_skipped |= op->code == OpCode::jump;
    if (op->a != temporary) continue;
    if (!std::exchange(may_be_skipped, false)) break;
    Value* slot = slot_read_by(op, frame);
    if (slot && peek(*slot).is_counted() && peek(*slot).counted() == operand->counted()) return slot;
  }
  return nullptr;
}

}  // namespace skein
