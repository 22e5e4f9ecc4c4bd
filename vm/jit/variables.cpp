// Moving values between slots, and to the scratch list.
#include "vm/jit/families.hpp"

namespace skein::jit {

using namespace x86;

namespace {

constexpr int most_slots_inline = 16;

Operand nth_after(Operand first, int count) { return first + count * At::value_size; }

}  // namespace

void put(Translator& t, const Datum& result) {
  Cell target = t.target(t.shape(0));
  t.store(target, result);
}

void put_copy(Translator& t, const Cell& slot, const Shape& seen) {
  const Cell value = t.through_box(slot, seen.outer);
  const Op* jump = t.jump_fed(OpCode::jump_if_defined);
  if (!jump && can_tell_truth(seen.inner)) jump = t.jump_fed(OpCode::jump_if);
  if (jump) return decide_jump(t, jump, value, seen.inner);
  const Datum copy = t.plain(value, seen.inner);
  Cell target = t.target(t.shape(0));
  t.retain(copy);
  t.store(target, copy);
}

Consumed::Consumed(Translator& t, Operand operand, const Shape& seen, bool takes)
    : t_(t),
      cell_(takes ? t.cell(operand) : t.read(operand, seen)),
      datum_(takes ? t.fetch(cell_) : t.plain(cell_, seen.inner)),
      takes_(takes && !cell_.constant) {}

const Datum& Consumed::commit() {
  if (takes_) t_.mark_moved(cell_);
  else t_.retain(datum_);
  return datum_;
}

bool move(Translator& t) {
  if (!t.shape(1).inner.meets(tags::plain)) return false;
  put_copy(t, t.cell(t.op->b), t.shape(1));
  return true;
}

bool take(Translator& t) {
  if (t.op->a == t.op->b) return false;
  Consumed value(t, t.op->b, t.shape(1), true);
  Cell target = t.target(t.shape(0));
  t.store(target, value.commit());
  return true;
}

bool clear(Translator& t) {
  if (t.op->d > most_slots_cleared_inline) return false;
  t.guard_uncounted(t.op->a, t.op->d, t.seen().counted_slots);
  for (int index = t.op->d; index-- > 0;) {
    Cell slot = t.cell(nth_after(t.op->a, index));
    t.discard(slot);
  }
  return true;
}

bool place(Translator& t) {
  const Cell slot = t.cell(t.op->b);
  if (slot.constant) return false;
  const Gp address = t.new_register();
  t.as.lea(address, slot.bits());
  put(t, {Tag::Place, address});
  return true;
}

bool global(Translator& t) {
  if (!t.seen().element.inner.meets(tags::plain)) return false;
  const Gp glob = t.bits(t.cell(t.op->b)), variables = t.new_register();
  t.as.mov(variables, ptr(glob, At::glob_body));
  put_copy(t, {variables, At::glob_scalar}, t.seen().element);
  return true;
}

bool unpack(Translator& t) {
  const Op& op = *t.op;
  if (op.has(Op::InScratch) || op.sigil != '$' || op.c != op.d || op.d > most_slots_inline) return false;
  for (int index = 0; index < op.d; ++index)
    if (t.tags_of(t.cell(nth_after(op.a, index))).within(tags::counted)) return false;
  t.guard_uncounted(op.a, op.d, 0);
  for (int index = 0; index < op.d; ++index) {
    Cell variable = t.cell(nth_after(op.a, index));
    t.store(variable, Consumed(t, nth_after(op.b, index), {}, true).commit());
  }
  return true;
}

bool mark(Translator& t) {
  const Gp size = t.new_register();
  t.as.mov(size.r32(), ptr(frame_register, At::scratch_size));
  put(t, {Tag::Int, size});
  return true;
}

Cell extend_scratch(Translator& t) {
  Cell end{t.new_register(), 0, -1, {tags::uncounted}};
  t.as.mov(end.base.r32(), ptr(frame_register, At::scratch_size));
  t.as.cmp(end.base.r32(), ptr(frame_register, At::scratch_capacity));
  t.as.je(t.miss());
  t.as.inc(dword_ptr(frame_register, At::scratch_size));
  t.as.shl(end.base, std::countr_zero(sizeof(Value)));
  t.as.add(end.base, ptr(frame_register, At::scratch_data));
  return end;
}

bool push(Translator& t) {
  if (t.op->has(Op::Places)) return false;
  Consumed item(t, t.op->b, t.shape(1), t.op->has(Op::Takes));
  Cell end = extend_scratch(t);
  t.store(end, item.commit());
  return true;
}

}  // namespace skein::jit
