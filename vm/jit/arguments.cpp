// Reading @_ where no array has been built.
#include "vm/jit/families.hpp"

namespace skein::jit {

using namespace x86;

namespace {

constexpr int most_arguments_inline = 8;

// The first of those that have not been shifted off, of which there must be so many.
Gp first_argument(Translator& t, int needed) {
  const Gp first = t.new_register();
  t.as.mov(first.r32(), ptr(frame_register, At::shifted));
  t.as.lea(rax, ptr(first, needed));
  t.as.cmp(rax, ptr(frame_register, At::argument_count));
  t.as.ja(t.miss());
  t.as.shl(first, std::countr_zero(sizeof(Value)));
  t.as.add(first, ptr(frame_register, At::arguments));
  return first;
}

Datum read_argument(Translator& t, Gp first, int index, Tags allowed) {
  const Seen& seen = t.seen();
  const Cell slot = t.through_place({first, index * At::value_size}, seen.arguments);
  return t.plain(t.through_box(slot, seen.element.outer), seen.element.inner, allowed);
}

}  // namespace

bool argument(Translator& t) {
  const bool shifts = t.op->code == OpCode::shift_argument;
  const int index = shifts ? 0 : t.op->b;
  if (t.op->has(Op::Places) || index < 0 || index > most_arguments_inline) return false;
  const Datum value =
      read_argument(t, first_argument(t, index + 1), index, t.op->sigil ? tags::plain - Tag::Undef : tags::plain);
  Cell target = t.target(t.shape(0));
  if (shifts) t.as.inc(dword_ptr(frame_register, At::shifted));
  t.retain(value);
  t.store(target, value);
  return true;
}

bool argument_count(Translator& t) {
  const Op& check = t.op[1];
  const Gp count = t.new_register();
  t.as.mov(count.r32(), ptr(frame_register, At::argument_count));
  t.as.sub(count.r32(), ptr(frame_register, At::shifted));
  if (check.code != OpCode::check_signature) {
    put(t, {Tag::Int, count});
    return true;
  }
  t.fuse_next();
  if (check.a != check.d) t.as.sub(count, check.a);
  t.as.cmp(count, check.a == check.d ? check.a : check.d - check.a);
  t.as.j(check.a == check.d ? CondCode::kNE : CondCode::kA, t.miss());
  return true;
}

// It may miss when it has set some of the variables. The handler then only sets them again.
bool unpack_arguments(Translator& t) {
  if (t.op->sigil != '$' || t.op->d > most_arguments_inline) return false;
  const Gp first = first_argument(t, t.op->d);
  for (int index = 0; index < t.op->d; ++index) {
    t.keep({.tags = Tag::Place, .bits = first});
    Cell variable = t.cell(t.op->a + index * At::value_size);
    t.guard(variable, tags::uncounted);
    const Datum value = read_argument(t, first, index, tags::plain);
    t.retain(value);
    t.store(variable, value);
  }
  return true;
}

}  // namespace skein::jit
