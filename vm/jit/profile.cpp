#include "vm/jit/profile.hpp"

#include "vm/bytecode/access.hpp"
#include "vm/ops/calls.hpp"
#include "vm/ops/elements.hpp"

namespace skein::jit {
namespace {

// Each of these notes what is particular to its kind of op, and tells whether this is the usual case.

bool note_field(Seen& seen, const Value& container, const String& key) {
  const Hash* hash = plain_hash(container, unreadable);
  const Value* slot = hash ? hash->find(key) : nullptr;
  if (!slot) return false;
  seen.element.note(*slot);
  const auto bytes = reinterpret_cast<const char*>(slot) - reinterpret_cast<const char*>(hash->entries().data());
  const auto position = static_cast<std::uint32_t>(hash->first_position() + bytes / sizeof(Hash::Entry));
  if (!seen.position) seen.position = position;
  return seen.position == position;
}

bool note_element(Seen& seen, const Op* op, Frame& frame) {
  if (const String* key = constant_key(*op, frame.body)) return note_field(seen, frame[op->b], *key);
  const Value* slot = op::array_slot(op, frame, unreadable);
  if (slot) seen.element.note(*slot);
  return slot;
}

const Value& note_argument(Seen& seen, const Value& argument, Shape& shape) {
  const Value& slot = argument.is(Tag::Place) ? *argument.as_place() : argument;
  seen.arguments |= argument.tag();
  shape.note(slot);
  return slot;
}

bool note_arguments(Seen& seen, const Frame& frame, std::size_t first, std::size_t count) {
  if (frame.shifted + first + count > frame.arguments.size()) return false;
  return std::ranges::all_of(frame.arguments.subspan(frame.shifted + first, count), [&](const Value& argument) {
    return !note_argument(seen, argument, seen.element).is(Tag::ElementPlace);
  });
}

Body* body_of(const Code* code) {
  const bool is_compiled = code && code->routine && code->routine->form == Routine::Form::Compiled;
  return is_compiled ? static_cast<Body*>(code->routine.get()) : nullptr;
}

bool is_simple_to_enter(const Body* body) { return body && body->arguments != Body::Arguments::Array; }

bool note_call(const Value& callee) {
  if (callee.is(Tag::Glob)) return is_simple_to_enter(body_of(callee.as<Glob>().body->code.get()));
  return peek(callee).is(Tag::CodeRef) && is_simple_to_enter(body_of(&peek(callee).as<Code>()));
}

bool note_accessor(Seen& seen, Body& body, const Value& invocant) {
  const String* key = field_given_by(body);
  const std::optional<Reader> reader = as_reader(body);
  if (!seen.accessor && (key || reader)) seen.accessor = body;
  if (seen.accessor.get() != &body) return false;
  if (!reader) return note_field(seen, invocant, *key);
  const Values fields = peek(invocant).is(Tag::ObjectRef) ? peek(invocant).as<ClassObject>().fields() : Values();
  if (reader->field >= fields.size()) return false;
  seen.element.note(fields[reader->field]);
  seen.position = reader->field;
  return true;
}

bool note_method_call(Seen& seen, const Op* op, Frame& frame) {
  if (op->has(Op::InScratch) || !frame.cell_after(op->d).is(Tag::Object)) return false;
  const Value& invocant = note_argument(seen, frame.slot(op->b), seen.operands[1]);
  const Stash* package = peek(invocant).blessed();
  const auto& cache = frame.cell_after(op->d).as<op::MethodCache>();
  if (!package || !machine().dependencies.holds(cache.stamp)) return false;
  Body* body = nullptr;
  for (const op::MethodCache::Found& found : {cache.earliest, cache.earlier, cache.latest})
    if (found.package == package) body = body_of(found.code);
  if (!body || op->c != 1 || !note_accessor(seen, *body, invocant)) seen.has_called_others = true;
  return is_simple_to_enter(body);
}

bool note_cleared(Seen& seen, const Value* first, std::size_t count) {
  for (std::size_t index = 0; index < std::min<std::size_t>(count, most_slots_cleared_inline); ++index)
    seen.counted_slots |= std::uint64_t{first[index].is_counted()} << index;
  return true;
}

bool note_return(Seen& seen, Frame& frame, std::size_t items) {
  note_cleared(seen, frame.slots(), frame.body.slot_count);
  return as_frame(frame.caller()) && !frame.has_saves && frame.scratch.size() == items;
}

bool note_iteration(Seen& seen, const Op* op, Frame& frame) {
  const Value* state = &frame.slot(op->b);
  seen.operands[1].note(state[0]);
  return state[0].is_int() || state[2].as_int() >= 0;
}

bool note_particulars(Seen& seen, const Op* op, Frame& frame) {
  using enum OpCode;
  switch (op->code) {
    case array_element:
    case hash_element:
    case hash_field:
    case array_store:
    case hash_store:
    case element_vivify:
    case element_modify:
    case element_post_step: return note_element(seen, op, frame);
    case global: seen.element.note(frame[op->b].as<Glob>().body->scalar); return true;
    case argument: return op->b >= 0 && note_arguments(seen, frame, op->b, 1);
    case shift_argument: return note_arguments(seen, frame, 0, 1);
    case unpack_arguments: return note_arguments(seen, frame, 0, op->d);
    case call: return note_call(frame[op->d]);
    case call_method: return note_method_call(seen, op, frame);
    case return_value: return note_return(seen, frame, 0);
    case return_list: return note_return(seen, frame, 1);
    case clear: return note_cleared(seen, &frame.slot(op->a), op->d);
    case iterate: return note_iteration(seen, op, frame);
    default: return true;
  }
}

}  // namespace

Seen Seen::guess() {
  constexpr Shape anything{tags::any, tags::any};
  Seen seen;
  seen.operands.fill(anything);
  seen.element = anything;
  seen.arguments = tags::any;
  seen.has_been_usual = seen.has_been_unusual = seen.has_called_others = true;
  seen.position = 0;
  seen.counted_slots = ~std::uint64_t{0};
  return seen;
}

void Seen::note(const Op* op, Frame& frame) {
  for (std::size_t index = 0; index < operands.size(); ++index)
    if (is_value(info_of(op->code).roles[index])) operands[index].note(frame[op->operands()[index]]);
  (note_particulars(*this, op, frame) ? has_been_usual : has_been_unusual) = true;
}

bool is_of_hash(const Op& op) {
  using enum OpCode;
  return op.has(Op::OfHash) || op.code == hash_field || op.code == hash_element || op.code == hash_store;
}

String* constant_key(const Op& op, const Body& body) {
  if (!is_of_hash(op) || space_of(op.c) != Space::Constant) return nullptr;
  const Value& key = body.constants[index_of(op.c)];
  return key.is_string() ? &key.as_string() : nullptr;
}

String* field_given_by(const Body& body) {
  using enum OpCode;
  if (body.is_lvalue || body.ops.size() < 3) return nullptr;
  const Op* op = body.ops.data();
  if (op[0].code == argument_count && op[1].code == check_signature && op[1].a <= 1 && op[1].d >= 1) op += 2;
  const bool takes_invocant = (op->code == argument && op->b == 0) || op->code == shift_argument ||
                              (op->code == unpack_arguments && op->d == 1 && op->sigil == '$');
  if (!takes_invocant || op->has(Op::Places) || space_of(op->a) != Space::Slot) return nullptr;
  if (op[1].code != hash_field || op[1].b != op->a || op[1].has(Op::Assigns)) return nullptr;
  return op[2].code == return_value && op[2].b == op[1].a ? constant_key(op[1], body) : nullptr;
}

std::optional<Reader> as_reader(const Body& body) {
  using enum OpCode;
  if (!body.is_method || body.is_lvalue || body.ops.size() < 3 || body.ops[1].code != bind_fields) return std::nullopt;
  const Op* op = &body.ops[2];
  if (op[0].code == argument_count && op[1].code == check_signature && op[1].a == 0) op += 2;
  if (op->code != return_value || space_of(op->b) != Space::Field) return std::nullopt;
  return Reader{&body.ops[1], index_of(op->b)};
}

}  // namespace skein::jit
